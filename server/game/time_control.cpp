#include "server/game/time_control.h"

#include <cmath>
#include <utility>

namespace drover {

std::optional<std::string> check_time_scale(float scale) {
  if (scale >= 0.01F && scale <= 16) return std::nullopt;
  return "set_time_scale.scale must be from 0.01 to 16";
}

void TimeControl::pause() {
  paused_ = true;
  cancel_steps();
}

void TimeControl::resume() {
  paused_ = false;
  cancel_steps();
}

void TimeControl::step(std::uint64_t ticks, StepDone done) {
  paused_ = true;
  steps_.push_back({ticks, std::move(done)});
}

void TimeControl::cancel_steps() {
  for (const Step& step : std::exchange(steps_, {})) step.done(false);
}

void TimeControl::advance(const std::function<void()>& tick, const std::function<bool()>& has_time) {
  if (!paused_) ticks_due_ += scale_;
  for (bool first = true; has_tick_due(); first = false) {
    if (!first && !has_time()) break;
    tick();
    count_tick();
  }
  ticks_due_ -= std::floor(ticks_due_);
}

void TimeControl::count_tick() {
  if (steps_.empty()) {
    --ticks_due_;
    return;
  }
  Step& step = steps_.front();
  --step.ticks_left;
  if (step.ticks_left > 0) return;
  step.done(true);
  steps_.pop_front();
}

v1::Pace TimeControl::pace() const {
  v1::Pace wire;
  wire.set_paused(paused_);
  wire.set_time_scale(scale_);
  return wire;
}

}  // namespace drover
