// Steering clear of walls, edges and obstacles by looking ahead.
#pragma once

#include "common/geometry/arena.h"
#include "server/sim/definition/behavior.h"
#include "server/sim/systems/steering/steering.h"

namespace drover {

/// Asks nothing while the agent's whole body has a clear way ahead. Otherwise it asks for the least turn that has,
/// the more urgently the nearer the trouble. Moving obstacles are met where they will be.
/// `run` is how far it has to go before it means to stop anyway: a wall behind its goal is not in its way.
Steering avoid_obstacles(const Self& self, const Arena& arena, const AvoidObstacles& rule, float run);

}  // namespace drover
