#include "server/replication/seating.h"

namespace drover {
namespace {

void become(Occupant& occupant, Occupant::Is is, std::uint32_t frame) {
  occupant.is = is;
  occupant.since = occupant.sent = frame;
}

}  // namespace

/// Shrinks a view that holds more agents than there are seats, so that it is the farthest that go without.
View Seating::within_capacity(const History& history, View view) {
  constexpr std::size_t kRoomy = kMostSeats * 7 / 8;  // the rest is for those at the edge and on their way out
  if (crowd_ <= kRoomy) return view;
  thread_local std::vector<float> distances;
  distances.clear();
  history.for_each_in(view, [](std::uint32_t /*slot*/, float squared) { distances.push_back(squared); });
  crowd_ = distances.size();
  if (crowd_ <= kRoomy) return view;
  std::ranges::nth_element(distances, distances.begin() + kRoomy);
  view.radius = std::sqrt(distances[kRoomy]);
  return view;
}

void Seating::review_seated(const History& history, const View& view, std::span<std::uint8_t> is_seated) {
  using enum Occupant::Is;
  const std::span<const AgentState> agents = history.newest().agents;
  const auto frame = static_cast<std::uint32_t>(history.number());
  const float leaving_squared = square(view.radius * kLeavingRadius);
  for (Occupant& occupant : seats_) {
    if (occupant.is == kVacant || occupant.is == kDead) continue;
    if (occupant.slot >= agents.size() || agents[occupant.slot].id != occupant.id) {
      if (occupant.is_seen()) become(occupant, kDead, frame);
      continue;
    }
    is_seated[occupant.slot] = 1;
    const float squared = length_squared(agents[occupant.slot].position() - view.center);
    if (occupant.is_seen() && squared > leaving_squared) become(occupant, kLeaving, frame);
    // One that is back before its leaving was acknowledged keeps its seat, or the client could hold it in two.
    if (occupant.is == kLeaving && squared <= square(view.radius)) become(occupant, kFresh, frame);
  }
}

void Seating::update(const History& history, const View& full_view) {
  const View view = within_capacity(history, full_view);
  const std::span<const AgentState> agents = history.newest().agents;
  const auto frame = static_cast<std::uint32_t>(history.number());
  // By slot. It is shared by all the clients that a thread serves, and each leaves it as it found it.
  thread_local std::vector<std::uint8_t> flags;
  if (flags.size() < agents.size()) flags.resize(agents.size());
  const std::span<std::uint8_t> is_seated = flags;
  review_seated(history, view, is_seated);

  std::size_t free_seat = 0;
  std::size_t in_view = 0;
  history.for_each_in(view, [&](std::uint32_t slot, float /*squared*/) {
    ++in_view;
    if (is_seated[slot] != 0) return;
    while (free_seat < seats_.size() && seats_[free_seat].is != Occupant::Is::kVacant) ++free_seat;
    if (free_seat == kMostSeats) return;
    if (free_seat == seats_.size()) seats_.emplace_back();
    seats_[free_seat] = {
        .since = frame, .sent = frame, .slot = slot, .id = agents[slot].id, .is = Occupant::Is::kFresh};
  });
  if (view.radius == full_view.radius) crowd_ = in_view;

  for (const Occupant& occupant : seats_) {
    if (occupant.slot < is_seated.size()) is_seated[occupant.slot] = 0;
  }
  while (!seats_.empty() && seats_.back().is == Occupant::Is::kVacant) seats_.pop_back();
}

void Seating::acknowledge(Seat first, Seat last, std::uint32_t frame) {
  if (first >= seats_.size()) return;
  for (Occupant& occupant : std::span(seats_).first(std::min<std::size_t>(last + 1, seats_.size())).subspan(first)) {
    if (ahead_by(frame, occupant.since) < 0) continue;
    occupant.since = frame;
    occupant.is = occupant.is_seen() ? Occupant::Is::kKnown : Occupant::Is::kVacant;
  }
}

}  // namespace drover
