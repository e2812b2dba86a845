#include "server/cli/check.h"

#include <fmt/format.h>

#include "common/program/exit_status.h"
#include "server/cli/shared_options.h"
#include "server/match/match.h"
#include "server/scenario/scenario.h"

namespace drover {
namespace {

template <typename Part>
std::string names_of(const std::vector<Part>& parts) {
  std::string list;
  for (const Part& part : parts) list += fmt::format("{}{}", list.empty() ? "" : ", ", part.name);
  return list;
}

std::string behaviors_of(const KindDefinition& kind) {
  std::string list;
  for (const Behavior& behavior : kind.behaviors) {
    list += fmt::format("{}{}{}", list.empty() ? "" : ", ", behavior.type(), behavior.acts() ? "" : " (off)");
  }
  if (!kind.states.empty()) list += fmt::format("{}states {}", list.empty() ? "" : "; ", names_of(kind.states));
  return list.empty() ? "coasts" : list;
}

int check_scenario(const std::string& scenario) {
  const std::unique_ptr<Match> match = open_match(load_scenario(scenario));
  for (const ScriptOutput& output : match->take_script_output()) fmt::print(stderr, "{}\n", output.text);
  const World& world = match->world();
  const Definition& definition = world.definition();
  const WorldSettings& settings = definition.world;
  fmt::print("{} is valid\n", scenario);
  fmt::print("  world: {} x {} m, {} edges, {} ticks and {} snapshots a second\n", settings.size.x, settings.size.y,
             settings.edges == Edges::kWrap ? "wrapping" : "walled", settings.tick_rate,
             settings.snapshots_per_second());
  if (definition.tiles)
    fmt::print("  map: {}, {} x {} cells and {} shapes\n", settings.map, definition.tiles->width(),
               definition.tiles->height(), definition.map_shapes.size());
  fmt::print("  obstacles: {}, paths: {}, fields: {}\n", definition.obstacles.size(), definition.paths.size(),
             definition.fields.size());
  if (!settings.rules.empty()) fmt::print("  rules: {}\n", settings.rules);
  if (!definition.actions.empty()) fmt::print("  actions: {}\n", names_of(definition.actions));
  fmt::print("  agents: {}\n", world.agent_count());

  for (std::size_t index = 1; index < world.kind_count(); ++index) {
    const auto id = static_cast<KindId>(index);
    const KindDefinition& kind = world.kind(id);
    fmt::print("  {:>9} {}: {}\n", world.population(id), kind.name, behaviors_of(kind));
  }
  return kExitSuccess;
}

}  // namespace

Subcommand::Action declare_check(CommandLine& command) {
  const auto scenario = std::make_shared<std::string>();
  declare_scenario_argument(command, *scenario);
  return [scenario] { return check_scenario(*scenario); };
}

}  // namespace drover
