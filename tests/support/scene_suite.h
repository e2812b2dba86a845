// The fixture for scenes that must come out alike however they are turned, and at any usual tick rate.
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
  return std::to_string(info.param.tick_rate) + "Hz" + std::to_string(info.param.turn_deg) + "Degrees";
}

}  // namespace drover

// NOLINTBEGIN(bugprone-macro-parentheses): it is a name
#define DROVER_SCENE_SUITE(Name)    \
  using Name = ::drover::SceneTest; \
  INSTANTIATE_TEST_SUITE_P(, Name, testing::Values(Setting{0, 30}, Setting{37, 60}, Setting{213, 10}), name_setting)
// NOLINTEND(bugprone-macro-parentheses)
