// Client-side prediction of the client's own player, and its reconciliation with the server.
//
// The player moves at once, by `walk_toward`, the rule that the server also applies. `advance` accumulates movement,
// and `commit` turns that movement into a numbered input, which is kept with its predicted result until a snapshot
// acknowledges it. `reconcile` compares the server's position with the prediction for the acknowledged input. If they
// differ, it starts again from the server's position and replays the inputs that are still pending.
//
// Invariants:
// - `pending_` holds consecutive sequence numbers, oldest first, and `committed_` is the result of the newest.
// - An input carries the position that was asked for, and not the position after sliding, so that the server makes the
//   same sweep.
// - A correction changes `position()` at once, but not `shown_position()`: the difference goes into `error_`, which
//   decays. Only a very large correction is shown as a jump.
// - A knock is no correction. The server shifts each input by the push that the client had not seen, so the client
//   shifts its own record alike. What is left of the knock moves only the shown position, until the next snapshot.
#pragma once

#include <deque>

#include "common/wire/protocol.h"
#include "common/wire/world_info.h"

namespace drover {

class Prediction {
 public:
  struct Input {
    std::uint32_t sequence = 0;
    Vec2 wanted;
    Vec2 expected;        ///< Where the server should put the player after this input.
    float allowance = 0;  ///< The most metres that the player could move in this input's time.
    Time made;
    bool sent_reliably = false;  ///< Whether it was the newest input of a message on the WebSocket.
  };

  /// `world` must outlive the prediction. The first input is numbered `sequence` + 1.
  Prediction(const WorldInfo& world, Vec2 position, std::uint32_t sequence)
      : world_(world), committed_(position), granted_(position), sequence_(sequence) {}

  /// Lets `seconds` pass, and moves by as much of `wish` as the player's speed allows. `time_rate` is the number of
  /// world seconds in a real second.
  void advance(Vec2 wish, float seconds, float time_rate = 1);
  /// Turns the movement since the last input into a new input.
  void commit(Time now);
  void mark_newest_sent_reliably() { pending_.back().sent_reliably = true; }

  /// Takes the server's report that the player was at `granted` after input `sequence`. Returns the prediction's error
  /// in metres, or 0 if the error was too small to correct.
  float reconcile(std::uint32_t sequence, Vec2 granted);
  /// What the game has done to the player's movement, as a snapshot gives it.
  struct Motion {
    float speed_scale = 1;
    Vec2 pushed;
    Vec2 knock;
    float fade_time_s = 0;
  };
  /// Call this before `reconcile` or `restart_at`.
  void set_motion(const Motion& motion);
  [[nodiscard]] const Motion& motion() const { return motion_; }

  /// The game has put the player here. Forgets the pending inputs, which the server will not apply.
  void restart_at(Vec2 position);

  /// Oldest first.
  [[nodiscard]] const std::deque<Input>& unacknowledged() const { return pending_; }
  [[nodiscard]] std::uint32_t sequence() const { return sequence_; }

  /// The best guess of where the player is.
  [[nodiscard]] Vec2 position() const;
  /// `position()` with corrections smoothed, for drawing.
  [[nodiscard]] Vec2 shown_position() const;

 private:
  [[nodiscard]] Vec2 walk(Vec2 from, Vec2 wanted, float allowance) const;
  /// Replays the pending inputs from `granted_`, and keeps the player shown where it was.
  void replay(Vec2 shown);

  const WorldInfo& world_;
  Vec2 committed_;  ///< The predicted position after the newest input.
  Vec2 granted_;    ///< The position after the last acknowledged input.
  Vec2 move_;       ///< The movement asked for since the newest input.
  float allowance_ = 0;
  Vec2 error_;
  Motion motion_;
  Vec2 coast_;  ///< How far the knock has carried the player since the last snapshot.
  std::uint32_t sequence_;
  std::deque<Input> pending_;
};

}  // namespace drover
