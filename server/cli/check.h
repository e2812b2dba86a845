// `drover-server check`: loads a scenario, and prints a summary of it.
#pragma once

#include "server/cli/subcommand.h"

namespace drover {

Subcommand::Action declare_check(CommandLine& command);

}  // namespace drover
