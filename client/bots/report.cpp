#include "client/bots/report.h"

#include <fmt/format.h>

#include <boost/json.hpp>

namespace drover {
namespace {

namespace json = boost::json;

double ratio(auto total, auto count) { return count > 0 ? static_cast<double>(total) / static_cast<double>(count) : 0; }

struct Means {
  explicit Means(const LoadTestResults& results)
      : snapshots_per_second(ratio(results.counters.snapshots, results.bot_seconds)),
        agents_per_snapshot(ratio(results.counters.agent_states, results.counters.snapshots)),
        deferred_per_snapshot(ratio(results.counters.deferred, results.counters.snapshots)),
        bits_per_update(ratio(8 * results.counters.snapshot_bytes, results.counters.agent_states)),
        down_kb_per_second(ratio(results.counters.bytes_in, results.bot_seconds) / 1000),
        up_kb_per_second(ratio(results.counters.bytes_out, results.bot_seconds) / 1000) {}

  double snapshots_per_second;
  double agents_per_snapshot;
  double deferred_per_snapshot;
  double bits_per_update;
  double down_kb_per_second;
  double up_kb_per_second;
};

bool is_bottleneck(const LoadTestResults& results) {
  return results.connected > 0 && (results.cpu_share > 0.9 || results.own_delay.percentile_ms(0.99) > 25);
}

std::string spread(const Histogram& times) {
  return fmt::format("p50 {:.1f} ms, p90 {:.1f} ms, p99 {:.1f} ms, max {:.1f} ms", times.percentile_ms(0.5),
                     times.percentile_ms(0.9), times.percentile_ms(0.99), times.percentile_ms(1));
}

json::object to_json(const Histogram& times) {
  return {{"p50", times.percentile_ms(0.5)},
          {"p90", times.percentile_ms(0.9)},
          {"p99", times.percentile_ms(0.99)},
          {"max", times.percentile_ms(1)}};
}

/// Replaces control characters. An error's text may come from the server, which must not control the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](char letter) { return std::iscntrl(static_cast<unsigned char>(letter)) != 0; }, '?');
  return text;
}

/// Indented, and with numbers in plain digits: Boost.JSON would print 19.9 as 1.99E1.
std::string pretty(const json::value& value, const std::string& indent) {
  if (value.is_double()) return fmt::format("{:.3f}", value.as_double());
  if (!value.is_object() || value.as_object().empty()) return serialize(value);
  std::string text;
  for (const auto& member : value.as_object()) {
    text += fmt::format("{}\n{}  {}: {}", text.empty() ? "{" : ",", indent, json::serialize(member.key()),
                        pretty(member.value(), indent + "  "));
  }
  return fmt::format("{}\n{}}}", text, indent);
}

}  // namespace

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

std::string to_summary(const LoadTestResults& results, const std::vector<ThresholdCheck>& checks) {
  std::string text;
  const auto line = [&](std::string_view label, const std::string& value) {
    text += fmt::format("  {:<15}{}\n", label, value);
  };
  for (const ThresholdCheck& check : checks) text += fmt::format("{} {}\n", check.holds ? "✓" : "✗", check.text);
  text += "\n";
  if (results.connected > 0) {
    const Means means(results);
    line("run", fmt::format("{:.1f} s, {} sessions, {} of them on UDP", results.seconds, results.sessions,
                            results.sessions_on_udp));
    line("snapshots", fmt::format("{:.2f} a second, of {:.0f} agents; {:.1f} deferred", means.snapshots_per_second,
                                  means.agents_per_snapshot, means.deferred_per_snapshot));
    line("bandwidth", fmt::format("{:.1f} kB/s down and {:.1f} up, each; {:.2f} bits an agent update",
                                  means.down_kb_per_second, means.up_kb_per_second, means.bits_per_update));
    line("input latency", spread(results.input_latency));
    line("snapshot gap", spread(results.snapshot_gap));
    line("play", fmt::format("{} actions, {} catches, {} corrections", results.actions, results.counters.catches,
                             results.counters.corrections));
  }
  if (const std::optional<ServerFigures>& server = results.server; server && results.connected > 0) {
    line("server",
         fmt::format("{:.2f} ticks a second, {:.2f}% late; tick p50 {:.2f} ms, p99 {:.2f} ms", server->ticks_per_second,
                     server->late_tick_percent, server->tick_p50_ms, server->tick_p99_ms));
  }
  for (const auto& [cause, count] : results.errors) line("error", fmt::format("{} x {}", count, printable(cause)));
  if (is_bottleneck(results)) {
    line(
        "warning",
        fmt::format(
            "the tester was itself short of CPU ({:.0f}% of a core; p99 {:.0f} ms behind), so these figures understate "
            "the server; split the bots over processes or machines",
            100 * results.cpu_share, results.own_delay.percentile_ms(0.99)));
  }
  return text;
}

std::string to_json(const LoadTestResults& results, const std::vector<ThresholdCheck>& checks) {
  const Means means(results);
  json::object report{{"passed", std::ranges::all_of(checks, &ThresholdCheck::holds)},
                      {"bots", results.bots},
                      {"connected", results.connected},
                      {"dropped", results.dropped},
                      {"decode_errors", results.counters.decode_errors},
                      {"seconds", results.seconds},
                      {"sessions", results.sessions},
                      {"sessions_on_udp", results.sessions_on_udp},
                      {"snapshots_per_second", means.snapshots_per_second},
                      {"agents_per_snapshot", means.agents_per_snapshot},
                      {"deferred_per_snapshot", means.deferred_per_snapshot},
                      {"bits_per_agent_update", means.bits_per_update},
                      {"down_kb_per_second", means.down_kb_per_second},
                      {"up_kb_per_second", means.up_kb_per_second},
                      {"input_latency_ms", to_json(results.input_latency)},
                      {"snapshot_gap_ms", to_json(results.snapshot_gap)},
                      {"actions", results.actions},
                      {"catches", results.counters.catches},
                      {"corrections", results.counters.corrections},
                      {"tester_cpu_share", results.cpu_share},
                      {"tester_is_bottleneck", is_bottleneck(results)},
                      {"errors", json::value_from(results.errors)}};
  if (const std::optional<ServerFigures>& server = results.server) {
    report["server"] = {{"ticks_per_second", server->ticks_per_second},
                        {"late_tick_percent", server->late_tick_percent},
                        {"tick_ms", {{"p50", server->tick_p50_ms}, {"p99", server->tick_p99_ms}}}};
  }
  return pretty(report, "") + "\n";
}

std::optional<ServerStatus> parse_status(const std::string& text) {
  try {
    const json::value status = json::parse(text);
    const auto number = [&](std::string_view pointer) { return status.at_pointer(pointer).to_number<double>(); };
    return ServerStatus{number("/tick"), number("/late_ticks"), number("/tick_ms/p50"), number("/tick_ms/p99")};
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace drover
