#include "client/bots/capacity.h"

#include <fmt/format.h>

namespace drover {
namespace {

std::size_t next_count(std::size_t bots, const CapacitySearch& search) {
  constexpr std::size_t kMinStep = 50;
  const std::size_t step = search.step > 0 ? search.step : std::max(kMinStep, bots / 4 / 10 * 10);
  return std::min(bots + step, search.max_bots);
}

/// Measures one count. Joining is left out of the timings, but not out of the failures.
LoadTestResults measure(LoadTest& test, std::size_t held, std::size_t bots, Duration hold) {
  constexpr Duration kJoinTimeout = std::chrono::seconds(12);
  constexpr Duration kSettling = std::chrono::seconds(1);
  const Duration ramp = from_seconds(static_cast<double>(bots - held) / kJoinsPerSecond);
  test.grow_to(bots, ramp);
  test.run_for(ramp + kJoinTimeout, true);
  test.run_for(std::min(kSettling, hold));
  const LoadTestResults joining = test.take_results(false);
  test.run_for(hold);
  LoadTestResults results = test.take_results(false);
  results.connected += held + joining.connected;
  results.sessions += held + joining.sessions;
  results.dropped += joining.dropped;
  results.refused_as_full += joining.refused_as_full;
  results.counters.decode_errors += joining.counters.decode_errors;
  for (const auto& [cause, count] : joining.errors) results.add_error(cause, count);
  return results;
}

}  // namespace

Thresholds with_default_thresholds(Thresholds given, const std::optional<ServerStatus>& server,
                                   const Impairment& impairment) {
  const double rate = server ? server->snapshot_rate.value_or(0) : 0;
  if (given.min_snapshot_rate < 0 && rate > 0)
    given.min_snapshot_rate = 0.95 * rate * (1 - impairment.loss_percent / 100);
  if (given.max_late_tick_percent < 0 && server) given.max_late_tick_percent = 1;
  if (given.max_latency_ms < 0) {
    // An input waits up to one frame to be captured, and may take another to be sent. A loss costs a further frame.
    const double frames_ms = (impairment.loss_percent > 0 ? 3 : 2) * std::max(rate > 0 ? 1000 / rate : 0, 50.);
    given.max_latency_ms = frames_ms + 2 * (impairment.latency_ms + impairment.jitter_ms);
  }
  return given;
}

Capacity::Limit find_limit(const LoadTestResults& failed) {
  constexpr double kBusy = 0.6;
  using enum Capacity::Limit;
  if (failed.refused_as_full > 0) return kMaxClients;
  if (failed.tester_is_bottleneck()) return kTester;
  const ServerFigures server = failed.server.value_or(ServerFigures{});
  const ServerLoad load = server.load.value_or(ServerLoad{});
  if (server.late_tick_percent > 1) return kTick;
  if (std::max(load.world, load.network) < kBusy) return kUnknown;
  return load.world > load.network ? kTick : kNetworkThread;
}

Report find_capacity(const SwarmOptions& options, const CapacitySearch& search, const Thresholds& thresholds,
                     const std::atomic<bool>& stop) {
  LoadTest test(options, stop);
  const Thresholds limits = with_default_thresholds(thresholds, test.server_status(), options.client.impairment);
  Report report{.checks = {{false, "stopped before any count was measured"}}};
  Capacity capacity;
  while (capacity.bots < search.max_bots && capacity.limit == Capacity::Limit::kNotReached) {
    const std::size_t bots = next_count(capacity.bots, search);
    const LoadTestResults results = measure(test, capacity.bots, bots, search.hold);
    if (test.was_stopped()) break;
    const std::vector<ThresholdCheck> checks = check_thresholds(results, limits);
    const bool holds = all_hold(checks);
    fmt::print(stderr, "{} {} bots: {:.1f} snapshots a second, p99 {:.0f} ms\n", holds ? "✓" : "✗", bots,
               Means(results).snapshots_per_second, results.input_latency.percentile_ms(0.99));
    capacity.steps.push_back({bots, checks});
    if (holds || capacity.bots == 0) {
      report.results = results;
      report.checks = checks;
    }
    if (holds) {
      capacity.bots = bots;
    } else {
      capacity.limit = find_limit(results);
    }
  }
  report.timeline = test.timeline();
  report.capacity = std::move(capacity);
  return report;
}

}  // namespace drover
