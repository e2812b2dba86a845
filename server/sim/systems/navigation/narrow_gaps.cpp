#include "server/sim/systems/navigation/narrow_gaps.h"

namespace drover {
namespace {

/// Two walls are on different sides of a point if their normals there are more than 60 degrees apart.
constexpr float kMaxCosine = 0.5F;
/// An agent walks a bent link straight, sliding past the corner, so this share of its radius must fit the straight
/// line.
constexpr float kMinStraightRoom = 0.75F;

struct Sides {
  Clearance nearest;
  Clearance other;  ///< The nearest wall on another side. It is unlimited if there is none.
};

Sides sides_of(std::span<const Capsule> walls, Vec2 point) {
  Sides sides;
  for (const Capsule& wall : walls) {
    if (const Clearance gap = clearance(wall, point); gap.distance < sides.nearest.distance) sides.nearest = gap;
  }
  for (const Capsule& wall : walls) {
    const Clearance gap = clearance(wall, point);
    if (gap.distance < sides.other.distance && dot(gap.normal, sides.nearest.normal) < kMaxCosine) sides.other = gap;
  }
  return sides;
}

}  // namespace

std::optional<GapPoint> middle_of_gap(const Arena& arena, Vec2 point, float radius, float max_shift) {
  constexpr int kRefinements = 4;
  thread_local std::vector<Capsule> walls;
  walls.clear();
  arena.for_each_capsule(Box::around(point, radius + 3 * max_shift), [&](const Capsule& capsule) {
    const bool is_obstacle = capsule.obstacle < Arena::kTile;
    if (!is_obstacle || !arena.obstacle(capsule.obstacle).moves()) walls.push_back(capsule);
  });

  GapPoint middle{point};
  for (int i = 0; i < kRefinements; ++i) {
    const auto [nearest, other] = sides_of(walls, middle.position);
    if (other.distance == kUnlimited || nearest.distance <= 0) return std::nullopt;
    const Vec2 across = nearest.normal - other.normal;
    middle.position += across * ((other.distance - nearest.distance) / length_squared(across));
    middle.axis = normalize(right_of(across));
    middle.position = point + truncate(middle.position - point, max_shift);
  }
  const bool fits = sides_of(walls, middle.position).nearest.distance >= radius - Arena::kSkin;
  return fits ? std::optional(middle) : std::nullopt;
}

bool are_linked(const Arena& arena, const GapPoint& from, const GapPoint& to, float radius) {
  const auto is_open = [&](Vec2 a, Vec2 b) { return arena.is_open(a, b, radius, false); };
  const auto by_axis = [&](const GapPoint& start, Vec2 end) {
    const Vec2 bend = start.position + start.axis * dot(end - start.position, start.axis);
    return start.axis != Vec2{} && is_open(start.position, bend) && is_open(bend, end);
  };
  if (is_open(from.position, to.position)) return true;
  return arena.is_open(from.position, to.position, kMinStraightRoom * radius, false) &&
         (by_axis(from, to.position) || by_axis(to, from.position));
}

}  // namespace drover
