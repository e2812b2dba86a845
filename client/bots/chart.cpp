#include "client/bots/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace drover {
namespace {

constexpr double kChartWidth = 480;
constexpr double kChartHeight = 200;
constexpr double kPlotLeft = 46;
constexpr double kPlotRight = kChartWidth - 18;
constexpr double kPlotTop = 10;
constexpr double kPlotBottom = kChartHeight - 24;

/// From 0, with at most five steps of 1, 2 or 5 times a power of ten.
struct Axis {
  explicit Axis(double highest) {
    const double least_step = std::max(highest, 0.01) / 5;
    const double power = std::pow(10, std::floor(std::log10(least_step)));
    for (const double multiple : {10, 5, 2, 1}) {
      if (multiple * power >= least_step) step = multiple * power;
    }
    steps = std::max(static_cast<int>(std::ceil(highest / step)), 1);
  }

  [[nodiscard]] double place(double value, double from, double to) const {
    return std::lerp(from, to, value / (step * steps));
  }

  double step = 1;
  int steps = 1;
};

std::string draw_grid(const Axis& time, const Axis& value) {
  std::string svg;
  for (int i = 0; i <= value.steps; ++i) {
    const double y = value.place(i * value.step, kPlotBottom, kPlotTop);
    svg += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/><text x="{}" y="{:.1f}" text-anchor="end">{:g}</text>)",
                       kPlotLeft, y, kPlotRight, kPlotLeft - 6, y + 4, i * value.step);
  }
  for (int i = 0; i <= time.steps; ++i) {
    svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g} s</text>)",
                       time.place(i * time.step, kPlotLeft, kPlotRight), kChartHeight - 6, i * time.step);
  }
  return svg;
}

/// A path's commands. Each stretch starts with a line of no length, so that a lone value shows as a dot.
std::string trace(const std::vector<double>& times_s, const ChartLine& line, const Axis& time, const Axis& value) {
  std::string commands;
  bool is_joined = false;
  for (std::size_t i = 0; i < times_s.size(); ++i) {
    const std::optional<double>& figure = line.values.at(i);
    if (figure) {
      commands += fmt::format("{}{:.1f} {:.1f}{}", is_joined ? 'L' : 'M', time.place(times_s[i], kPlotLeft, kPlotRight),
                              value.place(*figure, kPlotBottom, kPlotTop), is_joined ? "" : "h0");
    }
    is_joined = figure.has_value();
  }
  return commands;
}

}  // namespace

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool is_special = std::string_view(R"(&<>"')").find(letter) != std::string_view::npos;
    escaped += is_special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return escaped;
}

std::string draw_chart(const std::string& title, const std::vector<double>& times_s,
                       const std::vector<ChartLine>& lines) {
  std::optional<double> highest;
  std::string legend;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (const std::optional<double>& figure : lines[i].values) highest = std::max(highest, figure);
    legend += fmt::format(R"(<span class="line{}">{}</span>)", i, escape_html(lines[i].name));
  }
  const std::string caption = fmt::format("<figcaption>{}{}</figcaption>", escape_html(title), legend);
  if (!highest) return "<figure>" + caption + "<p>Nothing was measured.</p></figure>\n";

  const Axis time(times_s.back());
  const Axis value(*highest);
  std::string svg = draw_grid(time, value);
  for (std::size_t i = 0; i < lines.size(); ++i)
    svg += fmt::format(R"(<path class="line{}" d="{}"/>)", i, trace(times_s, lines[i], time, value));
  return fmt::format(R"(<figure>{}<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg></figure>)"
                     "\n",
                     caption, kChartWidth, kChartHeight, escape_html(title), svg);
}

}  // namespace drover
