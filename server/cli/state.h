// `drover-server state`: prints what a state file holds, copies it, or discards its world.
#pragma once

#include "server/cli/subcommand.h"

namespace drover {

Subcommand::Action declare_state(CommandLine& command);

}  // namespace drover
