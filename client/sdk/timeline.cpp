#include "client/sdk/timeline.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace drover {
namespace {

constexpr double kMarginSeconds = 0.01;
constexpr double kMaxSlew = 0.1;
/// A lag that is further than this from its target jumps there instead of easing.
constexpr double kMaxEasedLagSeconds = 0.75;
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
  required_lags_s_.at(frames_++ % required_lags_s_.size()) = local_s(now) - to_server_time(newest_ms_);
  newest_unwrapped_ms_ += ahead_by(time_ms, newest_ms_);
  newest_ms_ = time_ms;
  transit_s_ += (local_s(now) - to_server_time(time_ms) - transit_s_) /
                static_cast<double>(std::min<std::size_t>(frames_ + 1, 20));

  std::array<double, kOutliersIgnored + 1> worst{};
  std::ranges::partial_sort_copy(required_lags_s_, worst, std::greater());
  wanted_lag_s_ = worst.back() + kMarginSeconds;
}

void Timeline::on_round_trip(Duration round_trip) {
  round_trip_s_ += (to_seconds(round_trip) - round_trip_s_) / (round_trip_s_ == 0 ? 1 : 8);
}

void Timeline::advance(Time now) {
  const double most = kMaxSlew * std::max(to_seconds(now - advanced_), 0.);
  const double change = wanted_lag_s_ - lag_s_;
  lag_s_ += std::abs(change) > kMaxEasedLagSeconds ? change : std::clamp(change, -most, most);
  advanced_ = now;
}

}  // namespace drover
