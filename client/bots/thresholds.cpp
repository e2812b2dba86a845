#include "client/bots/thresholds.h"

#include <fmt/format.h>

namespace drover {

std::vector<ThresholdCheck> check_thresholds(const LoadTestResults& results, const Thresholds& thresholds) {
  const Means means(results);
  std::vector<ThresholdCheck> checks{
      {results.connected == results.bots, fmt::format("{} of {} bots connected", results.connected, results.bots)},
      {results.counters.decode_errors == 0, fmt::format("{} decode errors", results.counters.decode_errors)}};
  const auto at_most = [&](double limit, std::optional<double> value, std::string_view what) {
    if (limit < 0) return;
    checks.push_back({value && *value <= limit, value ? fmt::format("{:.4g} {} (at most {:g})", *value, what, limit)
                                                      : fmt::format("no measure of {}", what)});
  };
  const auto measured = [](bool any, double value) { return any ? std::optional(value) : std::nullopt; };
  at_most(thresholds.max_dropped, static_cast<double>(results.dropped), "dropped");
  if (thresholds.min_snapshot_rate >= 0) {
    checks.push_back({means.snapshots_per_second >= thresholds.min_snapshot_rate,
                      fmt::format("{:.4g} snapshots a second (at least {:g})", means.snapshots_per_second,
                                  thresholds.min_snapshot_rate)});
  }
  at_most(thresholds.max_latency_ms,
          measured(results.input_latency.count() > 0, results.input_latency.percentile_ms(0.99)),
          "ms p99 input latency");
  at_most(thresholds.max_bits, measured(results.counters.agent_states > 0, means.bits_per_update),
          "bits an agent update");
  at_most(thresholds.max_late_tick_percent,
          measured(results.server.has_value(), results.server.value_or(ServerFigures{}).late_tick_percent),
          "percent late ticks");
  return checks;
}

}  // namespace drover
