// A line chart over time, as SVG for a page.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace drover {

struct ChartLine {
  std::string name;
  std::vector<std::optional<double>> values;  ///< One for each time. A line has a gap where a value is missing.
};

/// Makes any text safe as an element's content or an attribute's value.
std::string escape_html(std::string_view text);

/// A `<figure>`. The page styles the classes `grid`, and `line0`, `line1` and so on.
std::string draw_chart(const std::string& title, const std::vector<double>& times_s,
                       const std::vector<ChartLine>& lines);

}  // namespace drover
