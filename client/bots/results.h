// What a load test has measured.
#pragma once

#include <vector>

#include "client/bots/server_status.h"
#include "client/bots/tally.h"

namespace drover {

/// A whole run, or one step of a search for capacity.
struct LoadTestResults : Tally {
  std::size_t bots = 0;
  std::size_t threads = 1;
  double seconds = 0;
  double cpu_share = 0;                 ///< The cores that the tester used.
  std::optional<ServerFigures> server;  ///< Its load is the mean of the samples.

  [[nodiscard]] bool tester_is_bottleneck() const {
    return connected > 0 && (cpu_share > 0.9 * static_cast<double>(threads) || own_delay.percentile_ms(0.99) > 25);
  }
};

/// About one second of a run.
struct TimelinePoint {
  double time_s = 0;
  std::size_t players = 0;
  std::optional<Means> means;  ///< Empty if no bot was playing.
  std::optional<double> latency_p50_ms;
  std::optional<double> latency_p99_ms;
  std::optional<ServerFigures> server;
};

struct ThresholdCheck {
  bool holds = false;
  std::string text;
};

inline bool all_hold(const std::vector<ThresholdCheck>& checks) {
  return std::ranges::all_of(checks, &ThresholdCheck::holds);
}

/// What a search for capacity has found.
struct Capacity {
  /// What ended the search.
  enum class Limit : std::uint8_t {
    kTick,
    kNetworkThread,
    kTester,
    kMaxClients,
    kUnknown,     ///< A threshold was crossed while no thread was known to be short of time.
    kNotReached,  ///< The search was stopped, or reached the most bots allowed.
  };

  struct Step {
    std::size_t bots = 0;
    std::vector<ThresholdCheck> checks;
  };

  std::size_t bots = 0;  ///< The last count that held, or 0.
  Limit limit = Limit::kNotReached;
  std::vector<Step> steps;
};

struct Report {
  /// In a search for capacity, these two are of the last count that held, or of the first count if none did.
  LoadTestResults results;
  std::vector<ThresholdCheck> checks;
  std::vector<TimelinePoint> timeline;
  std::optional<Capacity> capacity;
};

}  // namespace drover
