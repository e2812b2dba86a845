#include "server/service/load_shedder.h"

#include <algorithm>
#include <utility>

namespace drover {
namespace {

constexpr Duration kSheddingWindow = std::chrono::seconds(1);
constexpr double kOverloadedAbove = 0.9;
constexpr double kRecoveredBelow = 0.75;
/// Snapshots that cost less than this share of the time are not worth shedding.
constexpr double kWorthShedding = 0.1;
constexpr unsigned kMaxStride = 4;
/// One stall, as when the process is not scheduled, counts for no more than this many ticks.
constexpr int kMaxPeriodsPerTick = 8;

}  // namespace

bool LoadShedder::record(const Cost& cost, Duration period, Time now) {
  spent_.world += std::min(cost.world, kMaxPeriodsPerTick * period);
  spent_.snapshots += std::min(cost.snapshots, kMaxPeriodsPerTick * period);
  allotted_ += period;
  if (!window_start_) window_start_ = now;
  if (now - *window_start_ < kSheddingWindow) return false;

  const std::pair before(overloaded_, stride_);
  const Cost spent = std::exchange(spent_, {});
  const double allotted_s = to_seconds(std::exchange(allotted_, {}));
  const double earlier_load = load_;
  load_ = to_seconds(spent.world + spent.snapshots) / allotted_s;
  window_start_ = now;
  // One bad second is not yet overload.
  if (overloaded_ || earlier_load > kOverloadedAbove) adjust(to_seconds(spent.snapshots) / allotted_s);
  return before != std::pair(overloaded_, stride_);
}

LoadShedder::Decision LoadShedder::decide_snapshot() {
  const bool sends = snapshots_due_ % stride_ == 0;
  ++snapshots_due_;
  return sends ? Decision::kSend : Decision::kShed;
}

void LoadShedder::adjust(double snapshot_load) {
  if (load_ > kOverloadedAbove) {
    overloaded_ = true;
    if (snapshot_load > kWorthShedding) stride_ = std::min(stride_ * 2, kMaxStride);
  } else if (stride_ > 1) {
    if (load_ + snapshot_load < kRecoveredBelow) stride_ /= 2;  // the sum is the load with twice the snapshots
  } else if (load_ < kRecoveredBelow) {
    overloaded_ = false;
  }
}

}  // namespace drover
