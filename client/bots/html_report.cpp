#include "client/bots/html_report.h"

#include <fmt/format.h>

#include <functional>

#include "client/bots/chart.h"
#include "client/bots/report.h"

namespace drover {
namespace {

constexpr std::string_view kPageHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Drover load test</title>
<style>
:root { color-scheme: light dark; --faint: #8884; --good: #1a8a45; --bad: #d93636; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; margin-bottom: 0; }
h2 { font-size: 1.1rem; margin: 1.6rem 0 .4rem; }
ul { list-style: none; padding: 0; margin: 0; }
.holds { color: var(--good); } .fails { color: var(--bad); }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: 0 2rem; }
figure { margin: .6rem 0; }
figcaption { font-weight: 600; }
figcaption span { font-weight: 400; margin-left: 1em; }
figcaption span::before { content: "\2014\a0"; font-weight: 900; color: var(--line); }
svg text { font-size: 12px; fill: currentColor; opacity: .75; }
path { fill: none; stroke: var(--line); stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
path.grid { stroke: var(--faint); stroke-width: 1; }
.line0 { --line: #2f7fd8; } .line1 { --line: #e07b1a; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .25rem 1.5rem .25rem 0; border-top: 1px solid var(--faint); }
th { white-space: nowrap; } td { overflow-wrap: anywhere; }
</style>
)";

std::string list_checks(const std::string& heading, const std::vector<ThresholdCheck>& checks) {
  std::string items;
  for (const ThresholdCheck& check : checks) {
    items += fmt::format(R"(<li><b class="{}">{}</b> {}</li>)", check.holds ? "holds" : "fails",
                         check.holds ? "✓" : "✗", escape_html(check.text));
  }
  return fmt::format("<section><h2>{}</h2><ul>{}</ul></section>\n", heading, items);
}

std::string list_thresholds(const Report& report) {
  if (!report.capacity) return list_checks("Thresholds", report.checks);
  const Capacity& capacity = *report.capacity;
  std::string lists = list_checks(fmt::format("Thresholds at {} bots", report.results.bots), report.checks);
  if (capacity.bots > 0 && capacity.limit != Capacity::Limit::kNotReached)
    lists +=
        list_checks(fmt::format("Thresholds at {} bots", capacity.steps.back().bots), capacity.steps.back().checks);
  return lists;
}

std::string draw_charts(const std::vector<TimelinePoint>& timeline) {
  using Figure = std::optional<double>;
  std::vector<double> times_s(timeline.size());
  std::ranges::transform(timeline, times_s.begin(), &TimelinePoint::time_s);
  const auto line = [&](const std::string& name, const std::function<Figure(const TimelinePoint&)>& read) {
    ChartLine result{name, std::vector<Figure>(timeline.size())};
    std::ranges::transform(timeline, result.values.begin(), read);
    return result;
  };
  const auto mean = [](double Means::* figure) {
    return [figure](const TimelinePoint& at) { return at.means ? Figure(*at.means.*figure) : std::nullopt; };
  };
  const auto of_server = [](auto figure) {
    return [figure](const TimelinePoint& at) { return at.server ? Figure(*at.server.*figure) : std::nullopt; };
  };
  const auto percent_busy = [](double ServerLoad::* thread) {
    return [thread](const TimelinePoint& at) {
      return at.server && at.server->load ? Figure(100 * (*at.server->load.*thread)) : std::nullopt;
    };
  };
  const auto players = [](const TimelinePoint& at) { return static_cast<double>(at.players); };

  return draw_chart("Players", times_s, {line("playing", players)}) +
         draw_chart("Input latency, ms", times_s,
                    {line("p50", &TimelinePoint::latency_p50_ms), line("p99", &TimelinePoint::latency_p99_ms)}) +
         draw_chart("Snapshots a second", times_s, {line("for each bot", mean(&Means::snapshots_per_second))}) +
         draw_chart("Bandwidth for each bot, kB/s", times_s,
                    {line("down", mean(&Means::down_kb_per_second)), line("up", mean(&Means::up_kb_per_second))}) +
         draw_chart("The server's tick, ms", times_s,
                    {line("mean", of_server(&ServerFigures::tick_mean_ms)),
                     line("p99 of the last 10 s", of_server(&ServerFigures::tick_p99_ms))}) +
         draw_chart(
             "The server's threads, % busy", times_s,
             {line("world", percent_busy(&ServerLoad::world)), line("network", percent_busy(&ServerLoad::network))});
}

}  // namespace

std::string to_html(const Report& report, const std::string& server) {
  const bool passed = all_hold(report.checks);
  const std::string verdict = report.capacity
                                  ? describe(*report.capacity)
                                  : fmt::format("{} with {} bots", passed ? "Passed" : "Failed", report.results.bots);
  std::string rows;
  for (const ReportLine& line : describe(report.results))
    rows += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", line.label, escape_html(line.text));
  return fmt::format(R"({}<h1 class="{}">{}</h1>
<p>A load test of {}</p>
<div class="columns">{}</div>
<h2>Over time</h2>
<div class="columns">{}</div>
<h2>Figures at {} bots</h2>
<table>{}</table>
</html>
)",
                     kPageHead, passed ? "holds" : "fails", escape_html(verdict), escape_html(server),
                     list_thresholds(report), draw_charts(report.timeline), report.results.bots, rows);
}

}  // namespace drover
