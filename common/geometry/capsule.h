// The one shape that every obstacle is made of, and how a moving disc meets it.
#pragma once

#include <cstdint>
#include <optional>

#include "common/geometry/vec2.h"

namespace drover {

/// All points within `radius` of a segment. A wall is a capsule of radius 0, and a circle is a capsule with a == b.
struct Capsule {
  Vec2 a;
  Vec2 b;
  float radius = 0;
  std::uint32_t obstacle = 0;  ///< The key of the obstacle that this capsule is part of.
  Vec2 velocity;

  [[nodiscard]] Box bounds() const { return Box::spanning(a, b).grown(radius); }
};

/// The distance from a capsule's surface to a point (negative inside), and the outward normal there.
struct Clearance {
  float distance = kUnlimited;
  Vec2 normal;
};

Clearance clearance(const Capsule& capsule, Vec2 point);

/// The fraction of `move`, from 0 to 1, that a disc covers before it touches the capsule, or nothing if it never
/// touches. A disc that already touches the capsule gets 0 if it moves inward, and nothing otherwise.
std::optional<float> first_touch(const Capsule& capsule, Vec2 center, float radius, Vec2 move);

/// The point of a segment that is nearest to `point`.
inline Vec2 nearest_on_segment(Vec2 a, Vec2 b, Vec2 point) {
  const float squared = length_squared(b - a);
  return squared > 0 ? lerp(a, b, std::clamp(dot(point - a, b - a) / squared, 0.F, 1.F)) : a;
}

}  // namespace drover
