// Gives a running world another definition, and keeps its agents.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// Takes a checked definition with the same `world` and zones, whose kinds begin with those that there are.
/// It throws DefinitionError, if at all, before it changes anything.
void redefine(State& state, Definition definition);

}  // namespace drover
