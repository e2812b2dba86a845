// The soak in short. Rates and memory need the long form, which is `./dev soak`.
#include "tests/soak/soak.h"

#include <gmock/gmock.h>

namespace drover {
namespace {

TEST(Soak, HonestBotsPlayOnAmongClientsThatMisbehave) {
  const SoakReport report =
      run_soak({.bots = 25, .seconds = kPatience.count(), .agents = 500, .sheds_load = false, .ends_early = true});
  EXPECT_EQ(report.server_status, 0);
  EXPECT_EQ(report.bots.status, 0) << report.bots.out;
  EXPECT_GT(json_number(report.bots_json, "sessions"), 25);
  EXPECT_THAT(report.peak_metrics,
              testing::AllOf(testing::SizeIs(7), testing::Each(testing::Pair(testing::_, testing::Gt(0)))));
}

}  // namespace
}  // namespace drover
