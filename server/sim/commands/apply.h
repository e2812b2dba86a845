// Carries out commands.
#pragma once

#include "server/sim/commands/command.h"
#include "server/sim/state/world_state.h"

namespace drover {

Outcome apply_command(WorldState& state, const Command& command);

}  // namespace drover
