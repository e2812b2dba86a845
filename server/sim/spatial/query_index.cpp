#include "server/sim/spatial/query_index.h"

#include <algorithm>
#include <utility>

namespace drover {

void QueryIndex::add(Slot slot) {
  constexpr std::size_t kMaxMoved = 256;
  if (current_) moved_.push_back(slot);
  if (moved_.size() > kMaxMoved) invalidate();
}

std::vector<Row> QueryIndex::find(const Agents& agents, const Box& box) {
  if (!std::exchange(current_, true)) {
    grid_.build(agents.now.x, agents.now.y);
    slots_.resize(agents.size());
    std::ranges::transform(grid_.order(), slots_.begin(), [&](Row row) { return agents.tags[row].slot; });
    moved_.clear();
  }
  std::vector<Row> rows;
  const auto offer = [&](Slot slot) {
    if (!agents.is_taken(slot)) return;
    const Row row = agents.row_of(slot);
    if (agents.tags[row].kind != kPlayerKind && box.contains(agents.now.position(row))) rows.push_back(row);
  };
  grid_.for_each_run(box, [&](PointGrid::Run run) {
    std::ranges::for_each(std::span(slots_).subspan(run.begin, run.end - run.begin), offer);
  });
  if (moved_.empty()) return rows;
  std::ranges::for_each(moved_, offer);
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());  // NOLINT(modernize-use-ranges): clang 14 cannot
  return rows;
}

}  // namespace drover
