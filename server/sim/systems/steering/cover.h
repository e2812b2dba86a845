// Hiding behind obstacles.
#pragma once

#include "common/geometry/arena.h"
#include "server/sim/systems/steering/steering.h"

namespace drover {

/// Goes to the nearest spot that has an obstacle or blocked cells between itself and the threat, going round an
/// obstacle if need be. With no cover within `search_radius`, the agent evades.
Steering hide(const Self& self, const Body& threat, const Arena& arena, float search_radius, float margin);

}  // namespace drover
