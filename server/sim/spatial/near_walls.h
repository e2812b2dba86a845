// Tells, for many agents at once, which are near a wall. Most are not, and can then skip the arena altogether.
#pragma once

#include "common/geometry/arena.h"
#include "server/sim/spatial/displacements.h"

namespace drover {

/// Sets `near[i]` to 1 if a wall, an obstacle or the world's edge may be within `reach` of point `i`, and otherwise to
/// 0. It is quickest if points that are close in the list are close in the world.
void mark_near_walls(const Arena& arena, Positions points, float reach, std::span<float> near);

}  // namespace drover
