// Which agents a compact client has in view, in which seats, and what it is known to know of each.
#pragma once

#include <vector>

#include "common/wire/compact.h"
#include "server/replication/history.h"

namespace drover {

/// An agent enters at the view's radius and leaves at this multiple of it, so nothing flickers at the edge.
inline constexpr float kLeavingRadius = 1.05F;

struct Occupant {
  enum class Is : std::uint8_t { kVacant, kFresh, kKnown, kLeaving, kDead };

  /// If it is known, its baseline: the newest frame acknowledged. Otherwise the frame in which `is` last changed.
  /// Either way, an acknowledgement of an older frame says nothing.
  std::uint32_t since = 0;
  std::uint32_t sent = 0;  ///< The frame in which it was last sent, or else seated.
  std::uint32_t slot = 0;
  std::uint32_t id = 0;
  Is is = Is::kVacant;

  [[nodiscard]] bool is_seen() const { return is == Is::kFresh || is == Is::kKnown; }
};

class Seating {
 public:
  /// Seats the agents that have come into view in the newest frame, and marks those that have left it or died.
  void update(const History& history, const View& full_view);

  /// Notes that the client has what `frame` said of a run of seats. A seat whose removal it has is then free.
  void acknowledge(Seat first, Seat last, std::uint32_t frame);

  [[nodiscard]] std::span<Occupant> seats() { return seats_; }

 private:
  [[nodiscard]] View within_capacity(const History& history, View view);
  void review_seated(const History& history, const View& view, std::span<std::uint8_t> is_seated);

  std::vector<Occupant> seats_;
  std::size_t crowd_ = 0;  ///< How many were in the full view last time.
};

}  // namespace drover
