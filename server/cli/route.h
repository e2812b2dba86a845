// `drover-server route`: asks the agents' own planners for shortest paths.
#pragma once

#include "server/cli/subcommand.h"

namespace drover {

Subcommand::Action declare_route(CommandLine& command);

}  // namespace drover
