// Property tests that try the same cases on every run.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>

#include "common/geometry/vec2.h"

namespace drover {

/// Runs `property`, which draws from generators and uses RC_ASSERT. A failure is shrunk and reported.
inline void expect_property(int cases, const std::function<void()>& property) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = cases;
  rc::detail::TestListenerAdapter quiet;
  const rc::detail::TestResult result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params, quiet);
  std::ostringstream report;
  printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

/// From `min` up to but not including `end`, evenly at every size.
inline int draw_int(int min, int end) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(min, end)); }
inline bool draw_flag() { return draw_int(0, 2) == 1; }
inline float draw_float(float min, float max) {
  return min + (max - min) * static_cast<float>(draw_int(0, 65537)) / 65536;
}
inline Vec2 draw_point(const Box& area) {
  return {draw_float(area.min.x, area.max.x), draw_float(area.min.y, area.max.y)};
}

/// Whether two segments cross, by orientation tests in long double that share nothing with the code under test.
inline bool segments_cross(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
  const auto side = [](Vec2 from, Vec2 to, Vec2 point) {
    using Wide = long double;
    return (Wide{to.x} - from.x) * (Wide{point.y} - from.y) - (Wide{to.y} - from.y) * (Wide{point.x} - from.x);
  };
  return side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
}

}  // namespace drover
