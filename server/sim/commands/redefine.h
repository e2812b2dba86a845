// Gives a running world another definition, and keeps its agents.
#pragma once

#include "server/sim/state/obstacles.h"

namespace drover {

/// Takes a checked definition that has the same `world` and zones, and whose kinds begin with the existing kinds. If it
/// throws DefinitionError, it has changed nothing.
void redefine(WorldState& state, Definition definition, DoorStates door_states);

}  // namespace drover
