// A load test's report, as text and as JSON.
#pragma once

#include "client/bots/results.h"

namespace drover {

struct ReportLine {
  std::string label;
  std::string text;
};

/// The figures in words, for the summary and the page.
std::vector<ReportLine> describe(const LoadTestResults& results);
/// One sentence: how many bots held, and what gave way.
std::string describe(const Capacity& capacity);

std::string to_summary(const Report& report);
std::string to_json(const Report& report);

}  // namespace drover
