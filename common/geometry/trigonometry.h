// Angles, from basic arithmetic alone: libm's functions differ in their last bits from one system to the next.
#pragma once

#include <numbers>

#include "common/geometry/vec2.h"

namespace drover {

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kFullTurn = 2 * kPi;

constexpr float to_radians(float degrees) { return degrees * (kPi / 180); }
constexpr float to_degrees(float radians) { return radians * (180 / kPi); }

/// (cos, sin) of an angle, to within 2e-7.
Vec2 direction_of(float radians);

/// The heading of `v`, from -pi to pi, to within 1e-6. The zero vector has heading 0.
float angle_of(Vec2 v);

/// The shorter turn that takes the direction `from` to the direction `to`.
inline float angle_between(Vec2 from, Vec2 to) { return angle_of({dot(from, to), cross(from, to)}); }

}  // namespace drover
