// Serves a game to clients: starts the sockets and all that an operator sees, and runs the tick loop.
#pragma once

#include "common/jobs/parallel_for.h"
#include "server/game/game_source.h"
#include "server/service/options.h"

namespace drover {

/// Makes the game, given the threads that its ticks may use.
using GameOpener = std::function<std::unique_ptr<GameSource>(const ParallelFor&)>;

/// Serves until a signal, and returns the exit status. `title` names the game in the log.
int serve(ServiceOptions options, const std::string& title, const GameOpener& open);

}  // namespace drover
