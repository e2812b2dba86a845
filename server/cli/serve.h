// `drover-server serve`: serves a scenario to clients.
#pragma once

#include "server/cli/subcommand.h"

namespace drover {

Subcommand::Action declare_serve(CommandLine& command);

}  // namespace drover
