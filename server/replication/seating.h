// Which agents a compact client has in view, in which seats, and what it is known to know of each.
#pragma once

#include <vector>

#include "common/wire/compact.h"
#include "server/replication/history.h"

namespace drover {

/// An agent enters at the view's radius and leaves at this multiple of it, so nothing flickers at the edge.
inline constexpr float kLeavingRadius = 1.05F;

/// Frames here are the history's 64-bit numbers, which start above 0 and never wrap.
struct Occupant {
  enum class Is : std::uint8_t { kNobody, kSeen, kLeaving, kDead };

  std::uint64_t since = 0;     ///< The frame in which `is` last changed. Acknowledgements of older ones say nothing.
  std::uint64_t baseline = 0;  ///< The newest frame acknowledged since then, or 0.
  std::uint64_t sent = 0;      ///< The frame in which it was last sent, or else seated.
  std::uint32_t slot = 0;
  std::uint32_t id = 0;
  Is is = Is::kNobody;
};

class Seating {
 public:
  /// Seats the agents that have come into view in the newest frame, and marks those that have left it or died.
  void update(const History& history, const View& full_view);

  /// Notes that the client has what `frame` said of a seat. A seat whose removal it has is then free.
  void acknowledge(Seat seat, std::uint64_t frame) {
    if (seat >= seats_.size()) return;
    Occupant& occupant = seats_[seat];
    if (frame < occupant.since) return;
    occupant.baseline = std::max(occupant.baseline, frame);
    if (occupant.is != Occupant::Is::kSeen) occupant.is = Occupant::Is::kNobody;
  }

  [[nodiscard]] std::span<Occupant> seats() { return seats_; }

 private:
  [[nodiscard]] View within_capacity(const History& history, View view);

  std::vector<Occupant> seats_;
  std::size_t crowd_ = 0;  ///< How many were in the full view last time.
};

}  // namespace drover
