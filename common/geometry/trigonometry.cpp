#include "common/geometry/trigonometry.h"

#include <cstdint>

namespace drover {
namespace {

/// By its Taylor series, for |t| up to tan(pi / 8).
float small_arctangent(float t) {
  const float t2 = t * t;
  return t *
         (1 - t2 * (1.F / 3 - t2 * (1.F / 5 - t2 * (1.F / 7 - t2 * (1.F / 9 - t2 * (1.F / 11 - t2 * (1.F / 13)))))));
}

}  // namespace

Vec2 direction_of(float radians) {
  constexpr double kQuarterTurn = std::numbers::pi / 2;
  const auto quarters = static_cast<std::int64_t>(radians * (1 / kQuarterTurn) + (radians < 0 ? -0.5 : 0.5));
  const auto a = static_cast<float>(radians - static_cast<double>(quarters) * kQuarterTurn);
  const float a2 = a * a;
  const float sine = a * (1 - a2 * (1.F / 6 - a2 * (1.F / 120 - a2 * (1.F / 5040 - a2 * (1.F / 362880)))));
  const float cosine = 1 - a2 * (1.F / 2 - a2 * (1.F / 24 - a2 * (1.F / 720 - a2 * (1.F / 40320))));
  const Vec2 within_half = (quarters & 1) != 0 ? Vec2{-sine, cosine} : Vec2{cosine, sine};
  return (quarters & 2) != 0 ? -within_half : within_half;
}

float angle_of(Vec2 v) {
  constexpr float kTanEighthTurn = std::numbers::sqrt2_v<float> - 1;
  const float across = std::abs(v.x);
  const float down = std::abs(v.y);
  const float less = std::min(across, down);
  const float more = std::max(across, down);
  if (more == 0) return 0;
  float angle = less > more * kTanEighthTurn ? kPi / 4 + small_arctangent((less - more) / (less + more))
                                             : small_arctangent(less / more);
  if (down > across) angle = kPi / 2 - angle;
  if (v.x < 0) angle = kPi - angle;
  return v.y < 0 ? -angle : angle;
}

}  // namespace drover
