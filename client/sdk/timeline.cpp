#include "client/sdk/timeline.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace drover {
namespace {

constexpr double kMarginSeconds = 0.01;
constexpr double kMaxSlew = 0.1;
/// A frame that is later than this is part of a hitch, and a lag that is further than this from its target jumps there.
constexpr double kHitchSeconds = 0.4;
/// How long a change in the link must last before it is believed.
constexpr Duration kSettlingTime = std::chrono::milliseconds(500);
/// The worst few gaps are left to extrapolation, so that one stall does not delay everything for seconds.
constexpr std::size_t kOutliersIgnored = 2;

}  // namespace

double Timeline::to_server_time(std::uint32_t time_ms) const {
  return origin_ ? static_cast<double>(newest_unwrapped_ms_ + ahead_by(time_ms, newest_ms_)) / 1000 : 0;
}

std::uint32_t Timeline::to_wire_time(double time_s) const {
  return newest_ms_ + static_cast<std::uint32_t>(std::llround(time_s * 1000) - newest_unwrapped_ms_);
}

void Timeline::on_frame(std::uint32_t time_ms, Time now) {
  if (!origin_) {
    origin_ = advanced_ = now;
    newest_ms_ = time_ms;
    lag_s_ = wanted_lag_s_ = 1.5 * interval_s_ + kMarginSeconds;
    required_lags_s_.fill(1.5 * interval_s_);
    return;
  }
  const double required_lag_s = local_s(now) - to_server_time(newest_ms_);
  newest_unwrapped_ms_ += ahead_by(time_ms, newest_ms_);
  newest_ms_ = time_ms;
  const double transit_s = local_s(now) - to_server_time(time_ms);
  watch_for_hitch(required_lag_s, transit_s, now);
  watch_for_quicker_link(required_lag_s, transit_s, now);
  if (arrivals_ == Arrivals::kCatchingUp) return;

  required_lags_s_.at(frames_++ % required_lags_s_.size()) = required_lag_s;
  transit_s_ += (transit_s - transit_s_) / static_cast<double>(std::min<std::size_t>(frames_ + 1, 20));

  std::array<double, kOutliersIgnored + 1> worst{};
  std::ranges::partial_sort_copy(required_lags_s_, worst, std::greater());
  wanted_lag_s_ = worst.back() + kMarginSeconds;
}

void Timeline::watch_for_hitch(double required_lag_s, double transit_s, Time now) {
  if (required_lag_s <= wanted_lag_s_) {
    arrivals_ = Arrivals::kOnTime;
    return;
  }
  const bool begins = arrivals_ == Arrivals::kOnTime && required_lag_s > wanted_lag_s_ + kHitchSeconds;
  const bool gains = arrivals_ == Arrivals::kCatchingUp && transit_s < least_late_transit_s_ - kMarginSeconds;
  if (begins || gains) {
    arrivals_ = Arrivals::kCatchingUp;
    least_late_transit_s_ = transit_s;
    last_gain_ = now;
  } else if (arrivals_ == Arrivals::kCatchingUp && now - last_gain_ > kSettlingTime) {
    arrivals_ = Arrivals::kLateForGood;
  }
}

void Timeline::watch_for_quicker_link(double required_lag_s, double transit_s, Time now) {
  if (required_lag_s > wanted_lag_s_ - kHitchSeconds) return early_since_.reset();
  early_since_ = early_since_.value_or(now);
  if (now - *early_since_ < kSettlingTime) return;
  required_lags_s_.fill(required_lag_s);
  lag_s_ = required_lag_s + kMarginSeconds;
  transit_s_ = transit_s;
  early_since_.reset();
}

void Timeline::on_round_trip(Duration round_trip) {
  const double sample_s = to_seconds(round_trip);
  const bool follows_hitch = sample_s < round_trip_s_ - kHitchSeconds / 2;
  round_trip_s_ += (sample_s - round_trip_s_) / (round_trip_s_ == 0 || follows_hitch ? 1 : 8);
}

void Timeline::advance(Time now) {
  const double most = kMaxSlew * std::max(to_seconds(now - advanced_), 0.);
  const double change = wanted_lag_s_ - lag_s_;
  lag_s_ += std::abs(change) > kHitchSeconds ? change : std::clamp(change, -most, most);
  advanced_ = now;
}

}  // namespace drover
