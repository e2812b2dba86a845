// The geometry of gaps that a body only just fits, through which no lattice of nodes can be counted on to run.
#pragma once

#include <optional>

#include "common/geometry/arena.h"

namespace drover {

/// A place where a body can stand.
struct GapPoint {
  Vec2 position;
  Vec2 axis;  ///< If the place is between two walls, the direction in which the gap runs. Otherwise zero.
};

/// Moves `point` toward the middle between the walls on either side of it, by at most `max_shift`. Returns nothing if
/// there is a wall on only one side, or if the body does not fit there.
std::optional<GapPoint> middle_of_gap(const Arena& arena, Vec2 point, float radius, float max_shift);

/// Whether a body can go between two points: straight, or along the axis of one and then sideways to the other.
bool are_linked(const Arena& arena, const GapPoint& from, const GapPoint& to, float radius);

}  // namespace drover
