#include "server/replication/interest_set.h"

namespace drover {

/// Shrinks a view that holds more agents than there are seats, so that the agents left out are the farthest.
View InterestSet::within_capacity(const History& history, View view) const {
  constexpr std::size_t kMaxInView = kMaxSeats * 7 / 8;  // the other seats are for agents that are leaving
  if (seats_.size() < kMaxInView) return view;
  thread_local std::vector<float> distances;
  distances.clear();
  history.for_each_in(view, [](std::uint32_t /*slot*/, float squared) { distances.push_back(squared); });
  if (distances.size() <= kMaxInView) return view;
  std::ranges::nth_element(distances, distances.begin() + kMaxInView);
  view.radius = std::sqrt(distances[kMaxInView]);
  return view;
}

std::span<const Seat> InterestSet::seat_new_agents(const History& history, ViewCheck check) {
  thread_local std::vector<Seat> taken;
  taken.clear();
  std::size_t seat = 0;
  history.for_each_in(
      check.view, [seated = check.seated](std::uint32_t slot) { return seated.has(slot); },
      [&](std::uint32_t slot, float /*squared*/) {
        while (seat < seats_.size() && seats_[seat].state != InterestEntry::State::kVacant) ++seat;
        if (seat == kMaxSeats) return;
        if (seat == seats_.size()) seats_.emplace_back();
        seats_[seat] = {.slot = slot, .id = check.agents[slot].id};
        seats_[seat].enter(InterestEntry::State::kFresh, check.frame);
        taken.push_back(static_cast<Seat>(seat));
      });
  while (!seats_.empty() && seats_.back().state == InterestEntry::State::kVacant) seats_.pop_back();
  return taken;
}

void InterestSet::acknowledge(std::size_t first, std::size_t end, std::uint32_t frame) {
  for (std::size_t seat = first; seat < std::min(end, seats_.size()); ++seat) seats_[seat].acknowledge(frame);
}

}  // namespace drover
