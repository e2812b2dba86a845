#include "server/replication/seating.h"

namespace drover {
namespace {

constexpr Seat kUnseated = std::numeric_limits<Seat>::max();

void become(Occupant& occupant, Occupant::Is is, std::uint64_t frame) {
  occupant.is = is;
  occupant.since = frame;
  occupant.baseline = 0;
  occupant.sent = frame;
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

void Seating::update(const History& history, const View& full_view) {
  const View view = within_capacity(history, full_view);
  const std::vector<AgentState>& agents = history.newest().agents;
  const std::uint64_t frame = history.number();
  // By slot. It is shared by all the clients that a thread serves, and each leaves it as it found it.
  thread_local std::vector<Seat> seat_of;
  if (seat_of.size() < agents.size()) seat_of.resize(agents.size(), kUnseated);

  const float leaving_squared = square(view.radius * kLeavingRadius);
  for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
    Occupant& occupant = seats_[seat];
    if (occupant.is == Occupant::Is::kNobody || occupant.is == Occupant::Is::kDead) continue;
    if (occupant.slot >= agents.size() || agents[occupant.slot].id != occupant.id) {
      if (occupant.is == Occupant::Is::kSeen) become(occupant, Occupant::Is::kDead, frame);
      continue;
    }
    seat_of[occupant.slot] = static_cast<Seat>(seat);
    if (occupant.is == Occupant::Is::kSeen &&
        length_squared(agents[occupant.slot].position() - view.center) > leaving_squared) {
      become(occupant, Occupant::Is::kLeaving, frame);
    }
  }

  std::size_t free_seat = 0;
  std::size_t in_view = 0;
  history.for_each_in(view, [&](std::uint32_t slot, float /*squared*/) {
    ++in_view;
    if (const Seat seat = seat_of[slot]; seat != kUnseated) {
      // One that is back before its leaving was acknowledged keeps its seat, or the client could hold it in two.
      if (seats_[seat].is == Occupant::Is::kLeaving) become(seats_[seat], Occupant::Is::kSeen, frame);
      return;
    }
    while (free_seat < seats_.size() && seats_[free_seat].is != Occupant::Is::kNobody) ++free_seat;
    if (free_seat == kMostSeats) return;
    if (free_seat == seats_.size()) seats_.emplace_back();
    seats_[free_seat] = {.since = frame, .sent = frame, .slot = slot, .id = agents[slot].id, .is = Occupant::Is::kSeen};
  });
  if (view.radius == full_view.radius) crowd_ = in_view;

  for (const Occupant& occupant : seats_) {
    if (occupant.slot < seat_of.size()) seat_of[occupant.slot] = kUnseated;
  }
  while (!seats_.empty() && seats_.back().is == Occupant::Is::kNobody) seats_.pop_back();
}

}  // namespace drover
