#include "common/geometry/capsule.h"

namespace drover {
namespace {

/// A vector of doubles. Floats cannot resolve a millimetre beside a wall that is kilometres long.
struct DoubleVec2 {
  double x = 0;
  double y = 0;

  static DoubleVec2 between(Vec2 from, Vec2 to) { return {double{to.x} - from.x, double{to.y} - from.y}; }
  [[nodiscard]] double dot(DoubleVec2 other) const { return x * other.x + y * other.y; }
  [[nodiscard]] double cross(DoubleVec2 other) const { return x * other.y - y * other.x; }
};

/// The vector from the nearest point of the capsule's segment to `point`.
DoubleVec2 offset_from(const Capsule& capsule, Vec2 point) {
  const DoubleVec2 along = DoubleVec2::between(capsule.a, capsule.b);
  const DoubleVec2 offset = DoubleVec2::between(capsule.a, point);
  const double squared = along.dot(along);
  const double share = squared > 0 ? std::clamp(offset.dot(along) / squared, 0., 1.) : 0;
  return {offset.x - along.x * share, offset.y - along.y * share};
}

constexpr double kNever = 2;

/// The fraction of `move` after which a point enters a circle, or `kNever`. The point starts outside the circle, at
/// `offset` from its centre.
double enters_circle(DoubleVec2 offset, DoubleVec2 move, double radius) {
  const double closing = -offset.dot(move);
  const double excess = offset.dot(offset) - radius * radius;
  const double discriminant = closing * closing - move.dot(move) * excess;
  return closing > 0 && discriminant >= 0 ? excess / (closing + std::sqrt(discriminant)) : kNever;
}

/// The fraction of `move` after which a point comes within `radius` of the flat side of the segment `along`, or
/// `kNever`. The point starts at `offset` from the segment's first end.
double enters_side(DoubleVec2 along, DoubleVec2 offset, DoubleVec2 move, double radius) {
  const double squared = along.dot(along);
  const double height = along.cross(offset);
  const double closing = height > 0 ? -along.cross(move) : along.cross(move);
  const double excess = std::abs(height) - radius * std::sqrt(squared);
  if (closing <= 0 || excess < 0) return kNever;
  const double share = excess / closing;
  const double reached = along.dot(offset) + along.dot(move) * share;
  return reached >= 0 && reached <= squared ? share : kNever;
}

}  // namespace

Clearance clearance(const Capsule& capsule, Vec2 point) {
  const DoubleVec2 offset = offset_from(capsule, point);
  const double distance = std::sqrt(offset.dot(offset));
  const Vec2 normal = distance > 0
                          ? Vec2{static_cast<float>(offset.x / distance), static_cast<float>(offset.y / distance)}
                          : normalize(right_of(capsule.b - capsule.a), {1, 0});
  return {static_cast<float>(distance - capsule.radius), normal};
}

std::optional<float> first_touch(const Capsule& capsule, Vec2 center, float radius, Vec2 move) {
  const double reach = double{radius} + capsule.radius;
  const DoubleVec2 step{move.x, move.y};
  if (const DoubleVec2 away = offset_from(capsule, center); away.dot(away) <= reach * reach) {
    return away.dot(step) < 0 ? std::optional(0.F) : std::nullopt;
  }
  const DoubleVec2 from_a = DoubleVec2::between(capsule.a, center);
  const double share = std::min({enters_side(DoubleVec2::between(capsule.a, capsule.b), from_a, step, reach),
                                 enters_circle(from_a, step, reach),
                                 enters_circle(DoubleVec2::between(capsule.b, center), step, reach)});
  return share <= 1 ? std::optional(static_cast<float>(share)) : std::nullopt;
}

}  // namespace drover
