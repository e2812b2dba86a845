#include "server/cli/shared_options.h"

#include <algorithm>

#include "common/jobs/cpu_quota.h"
#include "common/program/exit_status.h"

namespace drover {

void declare_scenario_argument(CommandLine& command, std::string& scenario) {
  command.text("scenario", scenario, "", "A TOML file, or the name of a built-in scenario");
  if (scenario.empty()) command.require("scenario");
}

void declare_map_options(CommandLine& command, std::string& map, LevelOptions& level) {
  command.text("map", map, "", "A Tiled .tmx, .tmj or .json file, an LDtk project, or a Moving AI .map");
  command.text("--collision-layer", level.collision_layer, "NAME",
               "The one layer that is solid; by default, whatever is marked so");
  command.texts("--solid-layer", level.solid_layers, "NAME", "A layer that is solid, as well as whatever is marked so");
  command.flag("--top-tile-decides", level.top_tile_decides,
               "Lets a tile that is marked as not colliding, such as a bridge, open the cell under it");
  command.text("--level", level.level, "NAME", "Which level of an LDtk project; by default the first");
  command.require("map");
}

void check_plot_name(const std::string& plot) {
  for (const std::string_view ending : {".png", ".jpg", ".pdf"}) {
    if (plot.ends_with(ending)) throw UsageError("--plot writes SVG; name the file .svg");
  }
}

void declare_threads_option(CommandLine& command, std::int64_t& threads) {
  constexpr int kMaxThreads = 256;
  threads = std::min(available_cores(), kMaxThreads);
  command.number("--threads", threads, 1, kMaxThreads, "Threads that share each tick");
}

}  // namespace drover
