// Gives a running world another definition, and keeps its agents.
#pragma once

#include "server/sim/commands/command.h"
#include "server/sim/state/obstacles.h"

namespace drover {

/// `tables` come from a checked definition that has the same `world` and zones, and whose kinds begin with the existing
/// kinds. Navigation grids are taken from `ready_grids` where they fit, and are otherwise built. If this throws
/// DefinitionError, it has changed nothing.
void redefine(WorldState& state, std::shared_ptr<const Tables> tables, std::vector<NavGrid> ready_grids = {});

/// The same for tables whose obstacles are known to be as they were.
void redefine_all_but_obstacles(WorldState& state, std::shared_ptr<const Tables> tables);

}  // namespace drover
