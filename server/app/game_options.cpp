#include "server/app/game_options.h"

#include "server/app/game.h"
#include "server/app/subcommands.h"

namespace drover {

void declare(CommandLine& command, GameOptions& options) {
  command.text("scenario", options.scenario, "", "A TOML file, or the name of a built-in scenario");
}

std::unique_ptr<Show> open_game(const GameOptions& options, const ReplicationSettings& settings,
                                const Execution& execution) {
  return std::make_unique<Game>(open_scenario(options.scenario, execution), settings, execution);
}

}  // namespace drover
