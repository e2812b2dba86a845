// Checks a load test's results against thresholds, and reports them as text and as JSON.
#pragma once

#include <vector>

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

struct ThresholdCheck {
  bool holds = false;
  std::string text;
};

/// Also checks that every bot connected, and that no message failed to decode.
std::vector<ThresholdCheck> check_thresholds(const LoadTestResults& results, const Thresholds& thresholds);

std::string to_summary(const LoadTestResults& results, const std::vector<ThresholdCheck>& checks);
std::string to_json(const LoadTestResults& results, const std::vector<ThresholdCheck>& checks);

/// What the tester reads of /v1/status.
struct ServerStatus {
  double tick = 0;
  double late_ticks = 0;
  double tick_p50_ms = 0;
  double tick_p99_ms = 0;
};
std::optional<ServerStatus> parse_status(const std::string& text);

}  // namespace drover
