#include "server/sim/spatial/nearest.h"

namespace drover {

void NearestIndex::build(const Agents& agents, std::span<const Row> rows) {
  x_.resize(rows.size());
  y_.resize(rows.size());
  entries_.resize(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    x_[i] = agents.now.x[rows[i]];
    y_[i] = agents.now.y[rows[i]];
  }
  grid_.build(x_, y_);
  std::ranges::transform(grid_.order(), entries_.begin(),
                         [&](std::uint32_t i) { return Entry{{x_[i], y_[i]}, agents.tags[rows[i]].id, rows[i]}; });
}

template <typename Test>
std::optional<Row> NearestIndex::search(const Body& viewer, const ViewCone& cone, const Test& passes) const {
  const Entry* best = nullptr;
  float best_squared = square(cone.radius);
  const auto offer = [&](PointGrid::Run run) {
    for (const Entry& entry : std::span(entries_).subspan(run.begin, run.end - run.begin)) {
      const Vec2 offset = entry.position - viewer.position;
      const float squared = length_squared(offset);
      if (squared > best_squared || (squared == best_squared && best != nullptr && entry.id > best->id)) continue;
      if (entry.id == viewer.id || !cone.sees(viewer.heading, offset) || !passes(entry)) continue;
      best = &entry;
      best_squared = squared;
    }
    return best_squared;
  };

  constexpr std::uint32_t kFasterToScan = 16;
  if (entries_.size() <= kFasterToScan) {
    offer({0, static_cast<std::uint32_t>(entries_.size())});
  } else {
    grid_.search_outward(viewer.position, cone.bounds(viewer.position, viewer.heading), best_squared, offer);
  }
  return best != nullptr ? std::optional(best->row) : std::nullopt;
}

std::optional<Row> NearestIndex::find(const Body& viewer, const ViewCone& cone, AgentId except) const {
  return search(viewer, cone, [except](const Entry& entry) { return entry.id != except; });
}

std::optional<Row> NearestIndex::find_in_sight(const Body& viewer, const ViewCone& cone, const Arena& arena) const {
  return search(viewer, cone, [&](const Entry& entry) { return arena.is_open(viewer.position, entry.position); });
}

}  // namespace drover
