#include "server/cli/serve.h"

#include "common/program/exit_status.h"
#include "common/program/output_paths.h"
#include "server/cli/service_options.h"
#include "server/cli/shared_options.h"
#include "server/game/live_game.h"
#include "server/recording/recorder.h"
#include "server/service/serve.h"

namespace drover {
namespace {

struct ServeOptions {
  ServiceOptions service;
  std::string scenario = "chase";
  std::string scenario_folder;
  bool watch = false;
  RecordingOptions recording;
};

/// Throws ScenarioError or UsageError.
std::unique_ptr<GameSource> open_game(const ServeOptions& options, const ParallelFor& parallel_for) {
  const Execution execution{.parallel_for = parallel_for};
  GameSettings game{options.scenario_folder};
  if (options.watch) game.watched = std::make_shared<WatchedScenario>(std::bind_front(load_scenario, options.scenario));
  std::unique_ptr<Match> match =
      open_match(game.watched ? game.watched->load() : load_scenario(options.scenario), execution);
  check_outputs({{"--record", options.recording.file}}, source_files(match->scenario()));
  check_outputs({{"--record", options.recording.file}}, options.service.access.files());
  std::error_code ignored;
  const bool is_file = match->scenario().is_file && std::filesystem::is_regular_file(options.scenario, ignored);
  if (options.watch && !is_file)
    throw UsageError(
        "--watch needs a scenario file; `drover-server scenarios NAME` prints a built-in one to start from");
  if (game.scenario_folder.empty() && is_file)
    game.scenario_folder = std::filesystem::absolute(options.scenario).parent_path().string();
  if (!game.scenario_folder.empty() && !std::filesystem::is_directory(game.scenario_folder, ignored))
    throw UsageError("--scenario-folder " + game.scenario_folder + " is not a folder");
  return std::make_unique<LiveGame>(std::move(match), std::move(game), make_recorder(options.recording), execution);
}

}  // namespace

Subcommand::Action declare_serve(CommandLine& command) {
  const auto options = std::make_shared<ServeOptions>();
  declare_service_options(command, options->service);
  declare_scenario_argument(command, options->scenario);
  command.text("--scenario-folder", options->scenario_folder, "DIR",
               "Where admins may load scenarios from; by default, the folder of the scenario's file");
  command.flag("--watch", options->watch, "Applies the scenario, its map and its script whenever they are saved");
  command.text("--record", options->recording.file, "FILE", "Records the game, for `drover-server replay`");
  command.flag("--record-overwrite", options->recording.overwrite, "Lets --record replace a file that exists");
  command.number("--record-limit", options->recording.limit_mib, 1, 1 << 24, "MiB at which the recording stops");
  return [options, command] {
    options->service.access.empty_variables = command.empty_variables();
    return serve(options->service, options->scenario, std::bind_front(open_game, *options));
  };
}

}  // namespace drover
