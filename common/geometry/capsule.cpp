#include "common/geometry/capsule.h"

namespace drover {
namespace {

/// Doubles: a millimetre must still tell against a wall that is kilometres long.
struct Precise {
  double x = 0;
  double y = 0;

  static Precise between(Vec2 from, Vec2 to) { return {double{to.x} - from.x, double{to.y} - from.y}; }
  [[nodiscard]] double dot(Precise other) const { return x * other.x + y * other.y; }
  [[nodiscard]] double cross(Precise other) const { return x * other.y - y * other.x; }
};

/// From the nearest point of the capsule's segment to `point`.
Precise offset_from(const Capsule& capsule, Vec2 point) {
  const Precise along = Precise::between(capsule.a, capsule.b);
  const Precise offset = Precise::between(capsule.a, point);
  const double squared = along.dot(along);
  const double share = squared > 0 ? std::clamp(offset.dot(along) / squared, 0., 1.) : 0;
  return {offset.x - along.x * share, offset.y - along.y * share};
}

constexpr double kNever = 2;

/// When a point that starts at `offset` from a circle's centre, outside it, enters it.
double enters_circle(Precise offset, Precise move, double radius) {
  const double closing = -offset.dot(move);
  const double excess = offset.dot(offset) - radius * radius;
  const double discriminant = closing * closing - move.dot(move) * excess;
  return closing > 0 && discriminant >= 0 ? excess / (closing + std::sqrt(discriminant)) : kNever;
}

/// When a point that starts at `offset` from a segment's first end comes within `radius` of its flat side.
double enters_side(Precise along, Precise offset, Precise move, double radius) {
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
  const Precise offset = offset_from(capsule, point);
  const double distance = std::sqrt(offset.dot(offset));
  const Vec2 normal = distance > 0
                          ? Vec2{static_cast<float>(offset.x / distance), static_cast<float>(offset.y / distance)}
                          : normalize(right_of(capsule.b - capsule.a), {1, 0});
  return {static_cast<float>(distance - capsule.radius), normal};
}

std::optional<float> first_touch(const Capsule& capsule, Vec2 center, float radius, Vec2 move) {
  const double reach = double{radius} + capsule.radius;
  const Precise step{move.x, move.y};
  if (const Precise away = offset_from(capsule, center); away.dot(away) <= reach * reach) {
    return away.dot(step) < 0 ? std::optional(0.F) : std::nullopt;
  }
  const Precise from_a = Precise::between(capsule.a, center);
  const double share =
      std::min({enters_side(Precise::between(capsule.a, capsule.b), from_a, step, reach),
                enters_circle(from_a, step, reach), enters_circle(Precise::between(capsule.b, center), step, reach)});
  return share <= 1 ? std::optional(static_cast<float>(share)) : std::nullopt;
}

}  // namespace drover
