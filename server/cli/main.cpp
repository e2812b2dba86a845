#include <iostream>

#include "common/program/command_line.h"
#include "common/program/exit_status.h"
#include "server/cli/game_options.h"
#include "server/cli/replay.h"
#include "server/cli/subcommands.h"
#include "server/cli/token.h"
#include "server/scenario/scenario.h"
#include "server/service/serve.h"

namespace drover {
namespace {

constexpr const char* kScenarioHelp = "A TOML file, or the name of a built-in scenario";

void declare(CommandLine& command, SimulateOptions& options) {
  constexpr std::int64_t kMaxTicks = 1'000'000'000'000;
  command.text("scenario", options.scenario, "", kScenarioHelp);
  command.number("--ticks", options.ticks, 0, kMaxTicks, "How many ticks to run");
  declare_threads(command, options.threads);
  command.word("--simd", options.simd, {"auto", "scalar"}, "The widest vectors to use; the result is the same");
  command.text("--trace", options.trace, "F.csv", "Writes every agent's state");
  command.number("--every", options.every, 1, kMaxTicks, "Traces only the ticks that are multiples of this");
  command.text("--plot", options.plot, "F.svg", "Draws the agents' tracks");
  command.flag("--json", options.json, "Prints the summary as JSON");
  command.require("scenario");
  command.require("--ticks");
}

void declare(CommandLine& command, std::string& map, LevelOptions& level) {
  command.text("map", map, "", "A Tiled .tmx, .tmj or .json file, or a Moving AI .map");
  command.text("--collision-layer", level.collision_layer, "NAME",
               "The one layer that is solid; by default, whatever is marked so");
  command.require("map");
}

void declare(CommandLine& command, MapOptions& options) {
  declare(command, options.map, options.level);
  command.flag("--json", options.json, "Prints it as JSON");
  command.text("--plot", options.plot, "F.svg", "Draws it");
}

void declare(CommandLine& command, RouteOptions& options) {
  declare(command, options.map, options.level);
  command.text("--scen", options.queries, "FILE", "A Moving AI file of queries");
  command.text("--from", options.from, "X,Y", "The start of one query, in cells");
  command.text("--to", options.to, "X,Y", "Its goal");
  command.word("--method", options.method, {"astar", "flow"}, "The planner");
}

int run(std::span<const char* const> arguments) {
  CommandLine program("drover-server",
                      "An authoritative crowd server. With no subcommand it serves; see `serve --help`.");
  ServeOptions serving;
  GameOptions game;
  ReplayOptions replaying;
  TokenOptions minting;
  SimulateOptions simulating;
  MapOptions mapping;
  RouteOptions routing;
  std::string scenario;

  CommandLine serve_command = program.subcommand("serve", "Serves a scenario to clients");
  declare(serve_command, serving);
  declare(serve_command, game);
  CommandLine check_command = program.subcommand("check", "Loads and checks a scenario, and prints a summary");
  check_command.text("scenario", scenario, "", kScenarioHelp);
  check_command.require("scenario");
  CommandLine simulate_command = program.subcommand("simulate", "Runs a scenario with no network, as fast as it can");
  declare(simulate_command, simulating);
  CommandLine map_command = program.subcommand("map", "Shows what is understood of a map");
  declare(map_command, mapping);
  CommandLine route_command = program.subcommand("route", "Prints the cost of the shortest path on a map, in cells");
  declare(route_command, routing);
  CommandLine scenarios_command = program.subcommand("scenarios", "Lists the built-in scenarios, or prints one");
  scenarios_command.text("name", scenario, "", "The one to print");
  CommandLine replay_command = program.subcommand("replay", "Serves a recording to clients, or verifies it");
  declare(replay_command, replaying);
  CommandLine token_command = program.subcommand("token", "Mints a token to join a server that has a secret");
  declare(token_command, minting);
  CommandLine health_command = program.subcommand("health", "Exits 0 if the local server is ticking");
  health_command.use_environment();
  health_command.text("--bind", serving.net.bind, "ADDR", "The address that the server listens on");
  health_command.number("--port", serving.net.port, 1, 65535, "The server's port");

  if (!program.parse(arguments, "serve")) return kExitSuccess;
  try {
    if (check_command.chosen()) return check_scenario(scenario);
    if (simulate_command.chosen()) return simulate(simulating);
    if (map_command.chosen()) return describe_map(mapping);
    if (route_command.chosen()) return find_routes(routing);
    if (scenarios_command.chosen()) return show_scenarios(scenario);
    if (health_command.chosen()) return check_health(serving.net);
    if (replay_command.chosen()) return replay(replaying);
    if (token_command.chosen()) return print_tokens(minting);
    return serve(serving, game.scenario, std::bind_front(open_game, game));
  } catch (const ScenarioError& error) {
    std::cerr << error.what() << '\n';  // it starts with file and line, which editors can jump to
    return kExitBadInput;
  }
}

}  // namespace
}  // namespace drover

int main(int argc, char** argv) {
  return drover::run_program("drover-server", [&] { return drover::run({argv, static_cast<std::size_t>(argc)}); });
}
