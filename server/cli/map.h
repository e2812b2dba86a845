// `drover-server map`: shows what was understood of a map.
#pragma once

#include "server/cli/subcommand.h"

namespace drover {

Subcommand::Action declare_map(CommandLine& command);

}  // namespace drover
