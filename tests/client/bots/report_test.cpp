// The bots' summary and the verdicts on their thresholds.
#include "client/bots/report.h"

#include <gmock/gmock.h>

#include "tests/support/process.h"

namespace drover {
namespace {

using testing::HasSubstr;

LoadTestResults some_results() {
  LoadTestResults results{.bots = 2,
                          .connected = 2,
                          .bot_seconds = 10,
                          .counters = {.snapshots = 200, .agent_states = 1000, .snapshot_bytes = 2000}};
  for (int ms = 1; ms <= 1000; ++ms) results.input_latency.add(std::chrono::milliseconds(ms));
  return results;
}

TEST(BotReport, HasTheMeansAndPercentiles) {
  const std::string json = to_json(some_results(), {});
  EXPECT_EQ(json_number(json, "snapshots_per_second"), 20);
  EXPECT_EQ(json_number(json, "agents_per_snapshot"), 5);
  EXPECT_EQ(json_number(json, "bits_per_agent_update"), 16);
  EXPECT_NEAR(json_number(json, "p50"), 500, 5);
  EXPECT_NEAR(json_number(json, "p99"), 990, 10);
}

TEST(BotReport, EachThresholdCanFailTheRun) {
  const auto passes = [](const LoadTestResults& results, const Thresholds& thresholds) {
    return std::ranges::all_of(check_thresholds(results, thresholds), &ThresholdCheck::holds);
  };
  LoadTestResults results = some_results();
  EXPECT_TRUE(passes(results, {.min_snapshot_rate = 20, .max_latency_ms = 1000, .max_bits = 16}));
  EXPECT_FALSE(passes(results, {.min_snapshot_rate = 20.1}));
  EXPECT_FALSE(passes(results, {.max_latency_ms = 900}));
  EXPECT_FALSE(passes(results, {.max_bits = 15.9}));
  EXPECT_FALSE(passes(results, {.max_late_tick_percent = 100})) << "what was not measured has not passed";
  results.dropped = 1;
  EXPECT_FALSE(passes(results, {}));
  EXPECT_TRUE(passes(results, {.max_dropped = 1}));
}

TEST(BotReport, WarnsWhenTheTesterIsTheBottleneckAndKeepsCausesAsText) {
  LoadTestResults results = some_results();
  EXPECT_THAT(to_summary(results, {}), testing::Not(HasSubstr("warning")));
  results.cpu_share = 0.97;
  results.errors["\x1b[2J\"x\""] = 3;
  EXPECT_THAT(to_summary(results, {}), testing::AllOf(HasSubstr("short of CPU"), HasSubstr("3 x ?[2J")));
  EXPECT_THAT(to_json(results, {}), HasSubstr(R"("\u001b[2J\"x\"": 3)"));
}

}  // namespace
}  // namespace drover
