// How the world's time runs against the server's: paused, stepping, slow or fast.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>

#include <cmath>
#include <utility>
#include "drover/v1/world.pb.h"

namespace drover {

class TimeControl {
 public:
  /// Called once, with whether all the ticks were run.
  using Done = std::function<void(bool)>;

  /// Both cut short any steps.
  void pause() { set_paused(true); }
  void resume() { set_paused(false); }
  void set_scale(float scale) { scale_ = scale; }

  /// Pauses, and queues these ticks after those of earlier steps.
  void step(std::uint64_t ticks, Done done) {
    paused_ = true;
    steps_.push_back({ticks, std::move(done)});
  }

  void cut_steps_short() {
    for (const Step& step : std::exchange(steps_, {})) step.done(false);
  }

  /// One beat of the tick rate. `has_time` is asked before each tick but the first. Ticks that find none are dropped,
  /// unless they are a step's.
  void beat(const std::function<void()>& tick, const std::function<bool()>& has_time) {
    if (!paused_) owed_ += scale_;
    for (bool first = true; (owed_ >= 1 || !steps_.empty()) && (first || has_time()); first = false) {
      tick();
      if (steps_.empty()) {
        --owed_;
      } else if (--steps_.front().left == 0) {
        steps_.front().done(true);
        steps_.pop_front();
      }
    }
    owed_ -= std::floor(owed_);
  }

  [[nodiscard]] bool is_paused() const { return paused_; }
  [[nodiscard]] std::size_t steps_waiting() const { return steps_.size(); }

  [[nodiscard]] v1::Pace pace() const {
    v1::Pace wire;
    wire.set_paused(paused_);
    wire.set_time_scale(scale_);
    return wire;
  }

 private:
  struct Step {
    std::uint64_t left = 0;
    Done done;
  };

  void set_paused(bool paused) {
    paused_ = paused;
    cut_steps_short();
  }

  bool paused_ = false;
  float scale_ = 1;
  double owed_ = 0;
  std::deque<Step> steps_;
};

}  // namespace drover
