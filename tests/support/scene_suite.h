// The fixture for scenes that must come out alike however they are turned, at any usual tick rate, and with
// agents that steer less often than they move.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/matchers.h"
#include "tests/support/scene.h"

namespace drover {

// NOLINTNEXTLINE(misc-multiple-inheritance): the stage is also used without GoogleTest
class SceneTest : public testing::TestWithParam<Setting>, public TestScene {
 public:
  SceneTest() : TestScene(GetParam()) {}
};

using Shot = Film::Shot;

inline std::string name_setting(const testing::TestParamInfo<Setting>& info) {
  return std::to_string(info.param.tick_rate) + "Hz" + std::to_string(info.param.turn_deg) + "Degrees" +
         (info.param.steering_rate ? "SteeringLessOften" : "");
}

}  // namespace drover

// NOLINTBEGIN(bugprone-macro-parentheses): it is a name
#define DROVER_SCENE_SUITE_WITH(Name, ...) \
  using Name = ::drover::SceneTest;        \
  INSTANTIATE_TEST_SUITE_P(, Name, testing::Values(__VA_ARGS__), name_setting)
#define DROVER_SCENE_SUITE(Name) \
  DROVER_SCENE_SUITE_WITH(Name, Setting{0, 30}, Setting{37, 60}, Setting{213, 10}, Setting{108, 60, 20})
/// For a suite that checks the arithmetic of single ticks, in each of which its agents must steer.
#define DROVER_TICK_BY_TICK_SUITE(Name) DROVER_SCENE_SUITE_WITH(Name, Setting{0, 30}, Setting{37, 60}, Setting{213, 10})
// NOLINTEND(bugprone-macro-parentheses)
