// `drover-server health`: asks the local server whether it is ticking.
#pragma once

#include "server/cli/subcommand.h"

namespace drover {

Subcommand::Action declare_health(CommandLine& command);

}  // namespace drover
