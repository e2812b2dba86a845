#include "server/service/load_shedder.h"

#include <algorithm>
#include <utility>

namespace drover {
namespace {

constexpr Duration kSheddingWindow = std::chrono::seconds(1);
constexpr double kTooBusy = 0.9;
constexpr double kAtEase = 0.75;
/// Snapshots that cost less than this share of the time are not worth shedding.
constexpr double kWorthShedding = 0.1;
constexpr unsigned kLongestStride = 4;
/// One stall, as when the process is not scheduled, counts for no more than this many ticks.
constexpr int kLongestBeat = 8;

}  // namespace

bool LoadShedder::record(const Cost& cost, Duration period, Time now) {
  spent_.world += std::min(cost.world, kLongestBeat * period);
  spent_.snapshots += std::min(cost.snapshots, kLongestBeat * period);
  allotted_ += period;
  if (!since_) since_ = now;
  if (now - *since_ < kSheddingWindow) return false;

  const std::pair before(overloaded_, stride_);
  const Cost spent = std::exchange(spent_, {});
  const double allotted_s = to_seconds(std::exchange(allotted_, {}));
  const double earlier_load = std::exchange(load_, to_seconds(spent.world + spent.snapshots) / allotted_s);
  since_ = now;
  // One bad second is not yet overload.
  if (overloaded_ || earlier_load > kTooBusy) review(to_seconds(spent.snapshots) / allotted_s);
  return before != std::pair(overloaded_, stride_);
}

void LoadShedder::review(double snapshot_load) {
  if (load_ > kTooBusy) {
    overloaded_ = true;
    if (snapshot_load > kWorthShedding) stride_ = std::min(stride_ * 2, kLongestStride);
  } else if (stride_ > 1) {
    if (load_ + snapshot_load < kAtEase) stride_ /= 2;  // that is the load with twice the snapshots
  } else if (load_ < kAtEase) {
    overloaded_ = false;
  }
}

}  // namespace drover
