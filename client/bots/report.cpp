#include "client/bots/report.h"

#include <fmt/format.h>

#include <boost/json.hpp>

namespace drover {
namespace {

namespace json = boost::json;

struct LimitNames {
  std::string_view key;
  std::string_view words;
};

LimitNames names_of(Capacity::Limit limit) {
  using enum Capacity::Limit;
  switch (limit) {
    case kTick: return {"tick", "the server's tick gave way"};
    case kNetworkThread: return {"network", "the server's network thread gave way"};
    case kTester: return {"tester", "the tester itself gave way, so the server may hold more"};
    case kMaxClients: return {"max_clients", "the server refused bots as full"};
    case kUnknown: return {"unknown", "a threshold was crossed, though no thread was seen to be short of time"};
    case kNotReached: break;
  }
  return {"not_reached", "no threshold was crossed"};
}

std::string ticked(const std::vector<ThresholdCheck>& checks) {
  std::string text;
  for (const ThresholdCheck& check : checks) text += fmt::format("{} {}\n", check.holds ? "✓" : "✗", check.text);
  return text;
}

json::object to_json(const Capacity& capacity) {
  json::object found{{"bots", capacity.bots}, {"limit", names_of(capacity.limit).key}};
  if (capacity.limit == Capacity::Limit::kNotReached) return found;
  json::array crossed;
  for (const ThresholdCheck& check : capacity.steps.back().checks) {
    if (!check.holds) crossed.emplace_back(check.text);
  }
  found["failed_at"] = capacity.steps.back().bots;
  found["crossed"] = crossed;
  return found;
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

std::vector<ReportLine> describe(const LoadTestResults& results) {
  std::vector<ReportLine> lines;
  const auto line = [&](const std::string& label, const std::string& text) { lines.push_back({label, text}); };
  if (results.connected > 0) {
    const Means means(results);
    line("run", fmt::format("{:.1f} s, {} sessions, {} of them on UDP", results.seconds, results.sessions,
                            results.sessions_on_udp));
    if (results.resumed > 0) line("resumed", fmt::format("{} times as the same player", results.resumed));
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
    if (server->load) {
      line("server load", fmt::format("the world {:.0f}% busy, and the network thread {:.0f}%",
                                      100 * server->load->world, 100 * server->load->network));
    }
  }
  for (const auto& [cause, count] : results.errors) line("error", fmt::format("{} x {}", count, printable(cause)));
  if (results.tester_is_bottleneck()) {
    line(
        "warning",
        fmt::format(
            "the tester was itself short of CPU ({:.0f}% of a core; p99 {:.0f} ms behind), so these figures understate "
            "the server; give it more --threads, or a machine of its own",
            100 * results.cpu_share, results.own_delay.percentile_ms(0.99)));
  }
  return lines;
}

std::string describe(const Capacity& capacity) {
  const std::string held = capacity.bots > 0 ? fmt::format("{} bots held", capacity.bots) : "No count of bots held";
  const std::string_view why = names_of(capacity.limit).words;
  if (capacity.limit == Capacity::Limit::kNotReached) return fmt::format("{}, and {}.", held, why);
  return fmt::format("{}. At {}, {}.", held, capacity.steps.back().bots, why);
}

std::string to_summary(const Report& report) {
  std::string text;
  if (const std::optional<Capacity>& capacity = report.capacity) {
    text += describe(*capacity) + "\n\n";
    if (capacity->bots > 0 && capacity->limit != Capacity::Limit::kNotReached)
      text += fmt::format("At {}:\n{}\n", capacity->steps.back().bots, ticked(capacity->steps.back().checks));
    text += fmt::format("At {}:\n", report.results.bots);
  }
  text += ticked(report.checks) + "\n";
  for (const ReportLine& line : describe(report.results)) text += fmt::format("  {:<15}{}\n", line.label, line.text);
  return text;
}

std::string to_json(const Report& report) {
  const LoadTestResults& results = report.results;
  const Means means(results);
  json::object out{{"passed", all_hold(report.checks)},
                   {"bots", results.bots},
                   {"connected", results.connected},
                   {"dropped", results.dropped},
                   {"resumed", results.resumed},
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
                   {"tester_is_bottleneck", results.tester_is_bottleneck()},
                   {"errors", json::value_from(results.errors)}};
  if (const std::optional<ServerFigures>& server = results.server) {
    out["server"] = {{"ticks_per_second", server->ticks_per_second},
                     {"late_tick_percent", server->late_tick_percent},
                     {"tick_ms", {{"p50", server->tick_p50_ms}, {"p99", server->tick_p99_ms}}}};
    if (server->load)
      out["server"].as_object()["load"] = {{"world", server->load->world}, {"network", server->load->network}};
  }
  if (report.capacity) out["capacity"] = to_json(*report.capacity);
  return pretty(out, "") + "\n";
}

}  // namespace drover
