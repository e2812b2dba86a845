// Geometric queries on outlines that are given as lists of points.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/geometry/vec2.h"

namespace drover {

Box bounds_of(std::span<const Vec2> points);

/// Drops each point that is within a millimetre of its predecessor. If `closed`, also drops any last points that repeat
/// the first.
std::vector<Vec2> without_repeats(std::span<const Vec2> points, bool closed);

/// Positive when the outline runs clockwise on a screen, where y grows downward.
float signed_area(std::span<const Vec2> polygon);

bool encloses(std::span<const Vec2> polygon, Vec2 point);

/// A point where two edges of the polygon cross, if any do.
std::optional<Vec2> find_self_crossing(std::span<const Vec2> polygon);

/// Whether the edge from `a` to `b` crosses the ray that goes from `point` toward +x.
inline bool passes_right_of(Vec2 a, Vec2 b, Vec2 point) {
  return (a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0) == (b.y > a.y);
}

}  // namespace drover
