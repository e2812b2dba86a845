// Carries out commands.
#pragma once

#include "server/sim/command.h"
#include "server/sim/state.h"

namespace drover {

Outcome apply_command(State& state, const Command& command);

}  // namespace drover
