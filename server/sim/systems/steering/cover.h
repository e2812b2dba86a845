// Hiding behind obstacles.
#pragma once

#include "common/geometry/arena.h"
#include "server/sim/definition/behavior.h"
#include "server/sim/systems/steering/steering.h"

namespace drover {

/// Goes to the nearest spot with an obstacle between it and the threat, round that obstacle if need be. With no
/// cover in reach, it evades.
Steering hide(const Self& self, const Body& threat, const Arena& arena, const Hide& rule);

}  // namespace drover
