// Trigonometry from basic arithmetic alone, since libm's results differ in their last bits between systems. The
// functions are inline and have no branches, so that a loop over them can be vectorised.
#pragma once

#include <cstdint>
#include <numbers>

#include "common/geometry/vec2.h"

namespace drover {

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kFullTurn = 2 * kPi;

constexpr float to_radians(float degrees) { return degrees * (kPi / 180); }
constexpr float to_degrees(float radians) { return radians * (180 / kPi); }

/// (cos, sin) of an angle, to within 2e-7 for up to a thousand turns either way. |radians| must be under 3e9.
inline Vec2 direction_of(float radians) {
  // pi / 2 is split into two terms. `kCoarse` has so few bits that its multiples are exact.
  constexpr float kCoarse = 3217.F / 2048;
  constexpr auto kFine = static_cast<float>(std::numbers::pi / 2 - kCoarse);
  const auto quarters = static_cast<std::int32_t>(radians * (2 / kPi) + std::copysign(0.5F, radians));
  const float a = radians - static_cast<float>(quarters) * kCoarse - static_cast<float>(quarters) * kFine;
  const float a2 = a * a;
  const float sine = a * (1 - a2 * (1.F / 6 - a2 * (1.F / 120 - a2 * (1.F / 5040 - a2 * (1.F / 362880)))));
  const float cosine = 1 - a2 * (1.F / 2 - a2 * (1.F / 24 - a2 * (1.F / 720 - a2 * (1.F / 40320))));
  const auto odd = static_cast<float>(quarters & 1);
  return rotate({cosine, sine}, Vec2{1 - odd, odd} * static_cast<float>(1 - (quarters & 2)));
}

/// The heading of `v`, from -pi to pi, to within 1e-6. The zero vector has heading 0.
inline float angle_of(Vec2 v) {
  constexpr float kTanEighthTurn = std::numbers::sqrt2_v<float> - 1;
  const float across = std::abs(v.x);
  const float down = std::abs(v.y);
  const float less = down < across ? down : across;
  const float more = down < across ? across : down;
  // The Taylor series is taken about whichever of 0 and pi / 4 is nearer.
  const float diagonal = less > more * kTanEighthTurn ? 1 : 0;
  const float t = (less - more * diagonal) / (more > 0 ? more + less * diagonal : 1);
  const float t2 = t * t;
  float angle =
      diagonal * (kPi / 4) +
      t * (1 - t2 * (1.F / 3 - t2 * (1.F / 5 - t2 * (1.F / 7 - t2 * (1.F / 9 - t2 * (1.F / 11 - t2 * (1.F / 13)))))));
  angle = down > across ? kPi / 2 - angle : angle;
  angle = v.x < 0 ? kPi - angle : angle;
  return v.y < 0 ? -angle : angle;
}

/// The signed angle, from -pi to pi, that turns the direction `from` into the direction `to`.
inline float angle_between(Vec2 from, Vec2 to) { return angle_of({dot(from, to), cross(from, to)}); }

}  // namespace drover
