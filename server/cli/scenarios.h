// `drover-server scenarios`: lists the built-in scenarios, or prints one.
#pragma once

#include "server/cli/subcommand.h"

namespace drover {

Subcommand::Action declare_scenarios(CommandLine& command);

}  // namespace drover
