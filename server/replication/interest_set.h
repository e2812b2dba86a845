// Which agents a compact client has in view, in which seats, and what it is known to know of each.
#pragma once

#include <vector>

#include "common/wire/compact.h"
#include "server/replication/history.h"
#include "server/replication/slot_marks.h"

namespace drover {

/// An agent enters at the view's radius and leaves at this multiple of it, so nothing flickers at the edge.
inline constexpr float kLeavingRadius = 1.05F;

struct InterestEntry {
  enum class Is : std::uint8_t { kVacant, kFresh, kKnown, kLeaving, kDead };

  /// If it is known, its baseline: the newest frame acknowledged. Otherwise the frame in which `is` last changed.
  /// Either way, an acknowledgement of an older frame says nothing.
  std::uint32_t since = 0;
  std::uint32_t sent = 0;  ///< The last frame that deferred others and sent it, or in which `is` changed.
  std::uint32_t slot = 0;
  std::uint32_t id = 0;
  Is is = Is::kVacant;

  [[nodiscard]] bool is_seen() const { return is == Is::kFresh || is == Is::kKnown; }

  void become(Is what, std::uint32_t frame) {
    is = what;
    since = sent = frame;
  }

  /// The client has what `frame` said of this seat. If that was a removal, the seat is free.
  void acknowledge(std::uint32_t frame) {
    if (ahead_by(frame, since) < 0) return;
    since = frame;
    if (is != Is::kKnown) is = is == Is::kFresh ? Is::kKnown : Is::kVacant;
  }
};

class InterestSet {
 public:
  /// Seats the agents that have come into view in the newest frame, and marks those that have left it or died. The
  /// client has all that the frame `whole` said, which was something of every seat.
  ///
  /// This is the server's hottest loop, so it lends its one pass: `visit(seat, entry)` is called for every seat, and
  /// again for each that a newcomer then takes.
  template <typename Visit>
  void update(const History& history, const View& full_view, std::uint32_t whole, const Visit& visit) {
    const Review review(history, within_capacity(history, full_view));
    for (std::size_t seat = 0; InterestEntry & entry : seats_) {
      entry.acknowledge(whole);
      review.check(entry);
      visit(seat++, entry);
    }
    for (const Seat seat : seat_newcomers(history, review)) visit(seat, seats_[seat]);
  }

  /// Notes that the client has what `frame` said of the seats from `first` up to `end`.
  void acknowledge(std::size_t first, std::size_t end, std::uint32_t frame);

  [[nodiscard]] std::span<InterestEntry> seats() { return seats_; }

 private:
  struct Review {
    Review(const History& history, const View& seen)
        : agents(history.newest().agents),
          frame(static_cast<std::uint32_t>(history.number())),
          view(seen),
          leaving_squared(square(seen.radius * kLeavingRadius)),
          seated(SlotMarks::for_slots(agents.size())) {}

    void check(InterestEntry& entry) const {
      using enum InterestEntry::Is;
      if (entry.is == kVacant || entry.is == kDead) return;
      if (entry.slot >= agents.size() || agents[entry.slot].id != entry.id) [[unlikely]] {
        if (entry.is_seen()) entry.become(kDead, frame);
        return;
      }
      seated.add(entry.slot);
      const float squared = length_squared(agents[entry.slot].position() - view.center);
      if (entry.is_seen()) {
        if (squared > leaving_squared) entry.become(kLeaving, frame);
      } else if (squared <= square(view.radius)) {
        // One that is back before its leaving was acknowledged keeps its seat, or the client could hold it in two.
        entry.become(kFresh, frame);
      }
    }

    std::span<const AgentState> agents;
    std::uint32_t frame;
    View view;
    float leaving_squared;
    SlotMarks seated;
  };

  [[nodiscard]] View within_capacity(const History& history, View view) const;
  /// The result is good until this thread's next call.
  std::span<const Seat> seat_newcomers(const History& history, Review review);

  std::vector<InterestEntry> seats_;
};

}  // namespace drover
