// The limits that a load test must keep within.
#pragma once

#include "client/bots/results.h"

namespace drover {

/// A negative threshold is not checked.
struct Thresholds {
  double max_dropped = 0;
  double min_snapshot_rate = -1;
  double max_latency_ms = -1;  ///< A limit on the 99th percentile of input latency.
  double max_bits = -1;
  double max_late_tick_percent = -1;
};

/// Also checks that every bot connected, and that no message failed to decode.
std::vector<ThresholdCheck> check_thresholds(const LoadTestResults& results, const Thresholds& thresholds);

}  // namespace drover
