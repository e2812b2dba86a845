// When each tick is due. Deadlines are absolute, so the rate does not drift.
#pragma once

#include "common/wire/protocol.h"

namespace drover {

class Pacer {
 public:
  /// Ticks run back to back to make up for this much delay. Time lost beyond it is dropped.
  static constexpr Duration kMaxCatchUp = std::chrono::milliseconds(250);

  Pacer(std::int64_t tick_rate, std::int64_t snapshot_rate, Time start)
      : tick_rate_(tick_rate), snapshot_rate_(snapshot_rate), start_(start) {}

  [[nodiscard]] Time due() const {
    return start_ + std::chrono::seconds(tick_ / tick_rate_) +
           Duration(std::chrono::seconds(tick_ % tick_rate_)) / tick_rate_;
  }

  [[nodiscard]] Duration period() const { return Duration(std::chrono::seconds(1)) / tick_rate_; }
  [[nodiscard]] bool has_rates(std::int64_t tick_rate, std::int64_t snapshot_rate) const {
    return tick_rate == tick_rate_ && snapshot_rate == snapshot_rate_;
  }

  /// Whether the tick that is due ends with a snapshot. Snapshots are spread as evenly as whole ticks allow.
  [[nodiscard]] bool snapshot_is_due() const { return tick_ * snapshot_rate_ % tick_rate_ < snapshot_rate_; }

  /// Moves on to the next tick. Returns whether the finished tick was late: whether it ended after the next was due.
  bool finish_tick(Time now) {
    ++tick_;
    const Duration behind = now - due();
    if (behind > kMaxCatchUp) start_ += behind - kMaxCatchUp;
    return behind > Duration::zero();
  }

 private:
  std::int64_t tick_rate_;
  std::int64_t snapshot_rate_;
  Time start_;
  std::int64_t tick_ = 0;  ///< The tick that is due, counted from `start_`.
};

}  // namespace drover
