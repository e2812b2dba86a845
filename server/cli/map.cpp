#include "server/cli/map.h"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>

#include "common/data/error.h"
#include "common/program/exit_status.h"
#include "common/program/output_file.h"
#include "common/program/output_paths.h"
#include "server/cli/shared_options.h"
#include "server/cli/svg.h"
#include "server/scenario/maps/level.h"

namespace drover {
namespace {

struct MapOptions {
  std::string map;
  LevelOptions level;
  bool json = false;
  std::string plot;
};

std::string draw(const Level& level) {
  const Vec2 size = level.tiles.size();
  Svg svg(Box{{}, size}.grown(std::max(size.x, size.y) / 100));
  svg.ground(size, &level.tiles);
  for (const Obstacle& shape : level.shapes) svg.obstacle(shape);
  for (const PathDefinition& path : level.paths) svg.path(path);
  for (const auto& [name, area] : level.places.boxes) {
    svg.box(area.grown(svg.pixel()), R"(fill="none" stroke="#5ad18a" opacity="0.7")");
    svg.text(area.center(), name);
  }
  svg.label("blocked", {0x4b5567});
  svg.label("dear ground", {0x42352a});
  svg.label("named object", {0x5ad18a});
  return svg.finish(fmt::format("{} x {} cells", level.tiles.width(), level.tiles.height()));
}

std::string listed(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text.append(text.empty() ? "" : ", ").append(in_quotes(name));
  return text.empty() ? "none" : text;
}

int describe_map(const MapOptions& options) {
  check_plot_name(options.plot);
  std::vector<std::string> inputs;
  Files files([&inputs](const std::filesystem::path& file) { inputs.push_back(file); });
  const Level level = load_level(options.map, options.level, files);
  check_outputs({{"--plot", options.plot}}, inputs);
  const std::vector<std::string>& warnings = level.warnings.lines();
  for (const std::string& warning : warnings) fmt::print(stderr, "{}: warning: {}\n", options.map, warning);
  if (!options.plot.empty()) {
    OutputFile plot(options.plot);
    plot.write(draw(level));
    plot.commit();
  }

  const TileMap cells = level.cells();
  const std::ptrdiff_t blocked = std::ranges::count(cells.costs(), TileMap::kBlocked);
  const std::ptrdiff_t terrain =
      std::ssize(cells.costs()) - blocked - std::ranges::count(cells.costs(), TileMap::kOrdinary);
  std::vector<std::string> places;
  std::vector<std::string> paths(level.paths.size());
  places.reserve(level.places.boxes.size());
  for (const auto& [name, area] : level.places.boxes) places.push_back(name);
  std::ranges::transform(level.paths, paths.begin(), &PathDefinition::name);

  if (options.json) {
    using boost::json::value_from;
    const boost::json::object report{
        {"width", cells.width()},       {"height", cells.height()},      {"blocked_cells", blocked},
        {"terrain_cells", terrain},     {"shapes", level.shapes.size()}, {"collision", value_from(level.sources)},
        {"places", value_from(places)}, {"paths", value_from(paths)},    {"warnings", value_from(warnings)}};
    fmt::print("{}\n", serialize(report));
    return kExitSuccess;
  }
  fmt::print("{} x {} cells: {} blocked, {} with a cost of their own; {} shapes\n", cells.width(), cells.height(),
             blocked, terrain, level.shapes.size());
  for (const std::string& source : level.sources) fmt::print("collision from {}\n", source);
  fmt::print("named objects: {}\npaths: {}\n", listed(places), listed(paths));
  return kExitSuccess;
}

}  // namespace

Subcommand::Action declare_map(CommandLine& command) {
  const auto options = std::make_shared<MapOptions>();
  declare_map_options(command, options->map, options->level);
  command.flag("--json", options->json, "Prints it as JSON");
  command.text("--plot", options->plot, "F.svg", "Draws it");
  return [options] { return describe_map(*options); };
}

}  // namespace drover
