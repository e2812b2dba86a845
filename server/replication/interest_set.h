// Which agents a compact client has in view, in which seats, and what the client has acknowledged of each.
#pragma once

#include <vector>

#include "common/wire/compact.h"
#include "server/replication/history.h"
#include "server/replication/slot_marks.h"

namespace drover {

/// An agent enters at the view's radius and leaves at this multiple of it, so nothing flickers at the edge.
inline constexpr float kLeavingRadius = 1.05F;

/// One seat. Its state says what the client must be sent until it acknowledges:
///
/// | State    | The client is sent      | On acknowledgement   | Other changes                          |
/// |----------|-------------------------|----------------------|----------------------------------------|
/// | kVacant  | nothing                 |                      | an agent comes into view: kFresh       |
/// | kFresh   | the agent in full       | kKnown               | it leaves: kLeaving; it dies: kDead    |
/// | kKnown   | a delta from `since`    | `since` moves on     | it leaves: kLeaving; it dies: kDead    |
/// | kLeaving | a removal               | kVacant              | it comes back into view: kFresh        |
/// | kDead    | a removal, marked dead  | kVacant              |                                        |
///
/// An agent has at most one seat, and a seat is reused only after its removal is acknowledged. So however parts are
/// lost or reordered, a client never applies a delta to the wrong agent.
struct InterestEntry {
  enum class State : std::uint8_t { kVacant, kFresh, kKnown, kLeaving, kDead };

  /// In kKnown, the baseline: the newest frame acknowledged. Otherwise the frame in which `state` last changed.
  /// Either way, an acknowledgement of an older frame is ignored.
  std::uint32_t since = 0;
  /// For priority: the last frame that carried this seat while leaving others out, or in which `state` changed.
  std::uint32_t sent = 0;
  std::uint32_t slot = 0;
  std::uint32_t id = 0;
  State state = State::kVacant;

  [[nodiscard]] bool is_in_view() const { return state == State::kFresh || state == State::kKnown; }

  void enter(State next, std::uint32_t frame) {
    state = next;
    since = frame;
    sent = frame;
  }

  /// The client has what `frame` said of this seat. If that was a removal, the seat is free.
  void acknowledge(std::uint32_t frame) {
    if (ahead_by(frame, since) < 0) return;
    since = frame;
    if (state != State::kKnown) state = state == State::kFresh ? State::kKnown : State::kVacant;
  }
};

class InterestSet {
 public:
  /// Seats the agents that have come into view in the newest frame, and marks those that have left it or died. The
  /// client has acknowledged all of the frame `whole`, which carried every seat.
  ///
  /// This is the server's hottest loop, so the encoder shares its one pass: `visit(seat, entry)` is called for every
  /// seat, and again for each seat that a new agent then takes.
  template <typename Visit>
  void update(const History& history, const View& full_view, std::uint32_t whole, const Visit& visit) {
    const ViewCheck check(history, within_capacity(history, full_view));
    for (std::size_t seat = 0; InterestEntry & entry : seats_) {
      entry.acknowledge(whole);
      check.update_state(entry);
      visit(seat, entry);
      ++seat;
    }
    for (const Seat seat : seat_new_agents(history, check)) visit(seat, seats_[seat]);
  }

  /// Records that the client has what `frame` said of the seats from `first` up to `end`.
  void acknowledge(std::size_t first, std::size_t end, std::uint32_t frame);

  [[nodiscard]] std::span<InterestEntry> seats() { return seats_; }

 private:
  /// Compares seats with the newest frame. Its members are copies, so that the compiler can keep them in registers.
  struct ViewCheck {
    ViewCheck(const History& history, const View& seen)
        : agents(history.newest().agents),
          frame(static_cast<std::uint32_t>(history.number())),
          view(seen),
          leaving_squared(square(seen.radius * kLeavingRadius)),
          seated(SlotMarks::for_slots(agents.size())) {}

    void update_state(InterestEntry& entry) const {
      using enum InterestEntry::State;
      if (entry.state == kVacant || entry.state == kDead) return;
      if (entry.slot >= agents.size() || agents[entry.slot].id != entry.id) [[unlikely]] {
        if (entry.is_in_view()) entry.enter(kDead, frame);
        return;
      }
      seated.add(entry.slot);
      const float squared = length_squared(agents[entry.slot].position() - view.center);
      if (entry.is_in_view()) {
        if (squared > leaving_squared) entry.enter(kLeaving, frame);
      } else if (squared <= square(view.radius)) {
        // An agent that returns before its removal is acknowledged keeps its seat, or the client could hold it twice.
        entry.enter(kFresh, frame);
      }
    }

    std::span<const AgentState> agents;
    std::uint32_t frame;
    View view;
    float leaving_squared;
    SlotMarks seated;  ///< The slots of the agents that have a seat.
  };

  [[nodiscard]] View within_capacity(const History& history, View view) const;
  /// Returns the seats that were taken, which are valid until this thread's next call.
  std::span<const Seat> seat_new_agents(const History& history, ViewCheck check);

  std::vector<InterestEntry> seats_;
};

}  // namespace drover
