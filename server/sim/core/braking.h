// The braking curve that moving and turning share.
#pragma once

#include "common/geometry/vec2.h"

namespace drover {

/// The highest speed from which something stops in `distance`, braking by at most `deceleration`, and over the last
/// stretch closing the gap exponentially with the time constant `ease_s`. The formula serves for angles too.
inline float stopping_speed(float distance, float deceleration, float ease_s) {
  return 2 * distance / (ease_s + std::sqrt(square(ease_s) + 2 * distance / deceleration));
}

}  // namespace drover
