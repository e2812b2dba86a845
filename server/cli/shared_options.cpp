#include "server/cli/shared_options.h"

#include <algorithm>

#include "common/jobs/cpu_quota.h"

namespace drover {

void declare_scenario_argument(CommandLine& command, std::string& scenario) {
  command.text("scenario", scenario, "", "A TOML file, or the name of a built-in scenario");
  if (scenario.empty()) command.require("scenario");
}

void declare_map_options(CommandLine& command, std::string& map, std::string& collision_layer) {
  command.text("map", map, "", "A Tiled .tmx, .tmj or .json file, or a Moving AI .map");
  command.text("--collision-layer", collision_layer, "NAME",
               "The one layer that is solid; by default, whatever is marked so");
  command.require("map");
}

void declare_threads_option(CommandLine& command, std::int64_t& threads) {
  constexpr int kMaxThreads = 256;
  threads = std::min(available_cores(), kMaxThreads);
  command.number("--threads", threads, 1, kMaxThreads, "Threads that share each tick");
}

}  // namespace drover
