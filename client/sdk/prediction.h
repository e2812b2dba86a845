// The client's own player, moved at once by the server's rule and corrected when the server disagrees.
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
    Vec2 expected;     ///< Where the server should put the player for it.
    float stride = 0;  ///< Metres that the time since the last input was worth.
    Time made;
  };

  /// `world` must outlive this. The first input follows `sequence`.
  Prediction(const WorldInfo& world, Vec2 position, std::uint32_t sequence)
      : world_(world), committed_(position), granted_(position), sequence_(sequence) {}

  /// Lets `seconds` pass, moving by as much of `wish` as the player's speed allows.
  /// `time_rate` is the world's seconds in a real one.
  void advance(Vec2 wish, float seconds, float time_rate = 1);
  /// Turns the move so far into an input.
  void commit(Time now);

  /// The server has applied the inputs up to `sequence`, and the player was then at `granted`. Returns how many
  /// metres out the prediction was. What is drawn does not jump: the difference fades.
  float reconcile(std::uint32_t sequence, Vec2 granted);

  /// Oldest first.
  [[nodiscard]] const std::deque<Input>& unacknowledged() const { return pending_; }
  [[nodiscard]] std::uint32_t sequence() const { return sequence_; }

  /// The best guess of where the player is.
  [[nodiscard]] Vec2 position() const;
  /// The same with corrections smoothed, for drawing.
  [[nodiscard]] Vec2 shown_position() const { return position() + error_; }

 private:
  [[nodiscard]] Vec2 walk(Vec2 from, Vec2 wanted, float allowance) const;

  const WorldInfo& world_;
  Vec2 committed_;  ///< After the last input.
  Vec2 granted_;    ///< After the last acknowledged one.
  Vec2 move_;       ///< Wished since the last input.
  float stride_ = 0;
  Vec2 error_;
  std::uint32_t sequence_;
  std::deque<Input> pending_;
};

}  // namespace drover
