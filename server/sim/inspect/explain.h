// Explains why an agent will move as it does in the next tick.
#pragma once

#include "server/sim/core/explanation.h"
#include "server/sim/state/world_state.h"

namespace drover {

/// Returns nothing if no agent has the id. The world is left exactly as it was.
std::optional<Explanation> explain(WorldState& state, AgentId id);

}  // namespace drover
