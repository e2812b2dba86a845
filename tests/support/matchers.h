// Assertions about points.
#pragma once

#include <gmock/gmock.h>

#include <ostream>

#include "common/geometry/vec2.h"

namespace drover {

inline std::ostream& operator<<(std::ostream& out, Vec2 v) { return out << '(' << v.x << ", " << v.y << ')'; }

// NOLINTNEXTLINE: GoogleMock's macro
MATCHER_P3(IsNear, x, y, tolerance, "") {
  return distance(arg, Vec2{static_cast<float>(x), static_cast<float>(y)}) <= static_cast<float>(tolerance);
}

}  // namespace drover
