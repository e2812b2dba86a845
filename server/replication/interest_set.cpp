#include "server/replication/interest_set.h"

namespace drover {

/// Shrinks a view that holds more agents than there are seats, so that it is the farthest that go without.
View InterestSet::within_capacity(const History& history, View view) const {
  constexpr std::size_t kRoomy = kMaxSeats * 7 / 8;  // the rest is for those at the edge and on their way out
  if (seats_.size() < kRoomy) return view;
  thread_local std::vector<float> distances;
  distances.clear();
  history.for_each_in(view, [](std::uint32_t /*slot*/, float squared) { distances.push_back(squared); });
  if (distances.size() <= kRoomy) return view;
  std::ranges::nth_element(distances, distances.begin() + kRoomy);
  view.radius = std::sqrt(distances[kRoomy]);
  return view;
}

std::span<const Seat> InterestSet::seat_newcomers(const History& history, Review review) {
  thread_local std::vector<Seat> taken;
  taken.clear();
  std::size_t seat = 0;
  history.for_each_in(
      review.view, [seated = review.seated](std::uint32_t slot) { return seated.has(slot); },
      [&](std::uint32_t slot, float /*squared*/) {
        while (seat < seats_.size() && seats_[seat].is != InterestEntry::Is::kVacant) ++seat;
        if (seat == kMaxSeats) return;
        if (seat == seats_.size()) seats_.emplace_back();
        seats_[seat] = {.slot = slot, .id = review.agents[slot].id};
        seats_[seat].become(InterestEntry::Is::kFresh, review.frame);
        taken.push_back(static_cast<Seat>(seat));
      });
  while (!seats_.empty() && seats_.back().is == InterestEntry::Is::kVacant) seats_.pop_back();
  return taken;
}

void InterestSet::acknowledge(std::size_t first, std::size_t end, std::uint32_t frame) {
  for (std::size_t seat = first; seat < std::min(end, seats_.size()); ++seat) seats_[seat].acknowledge(frame);
}

}  // namespace drover
