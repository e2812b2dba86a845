// `drover-server token`: mints join tokens, as a game's backend would.
#pragma once

#include "server/cli/subcommand.h"

namespace drover {

Subcommand::Action declare_token(CommandLine& command);

}  // namespace drover
