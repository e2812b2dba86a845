// Steering clear of walls, edges and obstacles by looking ahead.
#pragma once

#include "common/geometry/arena.h"
#include "server/sim/systems/steering/steering.h"

namespace drover {

/// Asks nothing while the agent's whole body has a clear way ahead. Otherwise it asks for the smallest turn that
/// finds a clear way, and the nearer the obstacle, the more urgently. Moving obstacles are met where they will be.
/// `run` is how far the agent goes before it means to stop anyway, since a wall behind its goal is not in its way.
Steering avoid_obstacles(const Self& self, const Arena& arena, float look_ahead_s, float margin, float run);

}  // namespace drover
