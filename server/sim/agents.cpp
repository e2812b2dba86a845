#include "server/sim/agents.h"

#include <utility>

namespace drover {
namespace {

void copy_row(const Kinematics& from, Row source, Kinematics& to, Row row) {
  to.set_position(row, from.position(source));
  to.set_velocity(row, from.velocity(source));
  to.set_heading(row, from.heading(source));
}

}  // namespace

void Kinematics::resize(std::size_t rows) {
  for (std::vector<float>* column : {&x, &y, &vx, &vy, &hx, &hy}) column->resize(rows);
}

std::optional<Row> Agents::find(AgentId id) const {
  const auto entry = std::ranges::lower_bound(directory_, id, {}, &Entry::id);
  if (entry == directory_.end() || entry->id != id || entry->slot == kGone) return std::nullopt;
  return rows_[entry->slot];
}

Row Agents::add(KindId kind, const Body& body) {
  if (free_slots_.empty()) {
    free_slots_.push_back(slots());
    records_.emplace_back();
    rows_.emplace_back();
  }
  const Slot slot = free_slots_.back();
  free_slots_.pop_back();

  const Row row = size();
  tags.push_back({.id = next_id_, .slot = slot, .kind = kind});
  now.resize(size());
  now.set_position(row, body.position);
  now.set_velocity(row, body.velocity);
  now.set_heading(row, body.heading);
  records_[slot] = {.anchor = body.position};
  rows_[slot] = row;
  directory_.push_back({next_id_++, slot});
  return row;
}

void Agents::remove(Row row) {
  const Tag gone = tags[row];
  const Row last = size() - 1;
  copy_row(now, last, now, row);
  tags[row] = tags[last];
  rows_[tags[row].slot] = row;
  tags.pop_back();
  now.resize(size());

  free_slots_.push_back(gone.slot);
  std::ranges::lower_bound(directory_, gone.id, {}, &Entry::id)->slot = kGone;
  if (directory_.size() > 2 * tags.size())
    std::erase_if(directory_, [](const Entry& entry) { return entry.slot == kGone; });
}

void Agents::reorder(std::span<const std::uint32_t> order, const Execution& execution) {
  next.resize(size());
  spare_tags_.resize(size());
  execution.for_each_range(size(), [&](Row begin, Row end) {
    for (Row row = begin; row < end; ++row) {
      copy_row(now, order[row], next, row);
      spare_tags_[row] = tags[order[row]];
      rows_[spare_tags_[row].slot] = row;
    }
  });
  std::swap(now, next);
  std::swap(tags, spare_tags_);
}

}  // namespace drover
