// How game time runs against the server's clock: paused, stepping, slow or fast. Live games and replays both use it.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "drover/v1/world.pb.h"

namespace drover {

/// Returns the error for an admin if the scale is out of range.
std::optional<std::string> check_time_scale(float scale);

class TimeControl {
 public:
  /// Called once for a step, with whether all its ticks were run.
  using StepDone = std::function<void(bool completed)>;

  /// Pausing and resuming both cancel any pending steps.
  void pause();
  void resume();
  /// `scale` must have passed `check_time_scale`.
  void set_scale(float scale) { scale_ = scale; }

  /// Pauses, and queues these ticks after those of earlier steps.
  void step(std::uint64_t ticks, StepDone done);
  void cancel_steps();

  /// Calls `tick` for each tick that is due in one period of the tick rate. `has_time` is asked before each tick but
  /// the first. When time runs out, a step's remaining ticks wait for the next call, and any others are dropped.
  void advance(const std::function<void()>& tick, const std::function<bool()>& has_time);

  [[nodiscard]] bool is_paused() const { return paused_; }
  [[nodiscard]] float scale() const { return scale_; }
  [[nodiscard]] std::size_t pending_steps() const { return steps_.size(); }
  [[nodiscard]] v1::Pace pace() const;

 private:
  struct Step {
    std::uint64_t ticks_left = 0;
    StepDone done;
  };

  [[nodiscard]] bool has_tick_due() const { return ticks_due_ >= 1 || !steps_.empty(); }
  void count_tick();

  bool paused_ = false;
  float scale_ = 1;
  double ticks_due_ = 0;  ///< Between calls of `advance`, the fraction of a tick that is carried over.
  std::deque<Step> steps_;
};

}  // namespace drover
