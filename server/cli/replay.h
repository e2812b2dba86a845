// `drover-server replay`: serves a recording to clients, or verifies it.
#pragma once

#include "server/cli/subcommand.h"

namespace drover {

Subcommand::Action declare_replay(CommandLine& command);

}  // namespace drover
