// `drover-server simulate`: runs a scenario with no network, and can trace or plot the run.
#pragma once

#include "server/cli/subcommand.h"

namespace drover {

Subcommand::Action declare_simulate(CommandLine& command);

}  // namespace drover
