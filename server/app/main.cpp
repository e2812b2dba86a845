#include <iostream>

#include "common/program/command_line.h"
#include "common/program/exit_status.h"
#include "server/app/subcommands.h"
#include "server/app/workers.h"
#include "server/scenario/scenario.h"

namespace drover {
namespace {

constexpr const char* kScenarioHelp = "A TOML file, or the name of a built-in scenario";

void declare_threads(CommandLine& command, std::int64_t& threads) {
  constexpr int kMostThreads = 256;
  threads = std::min(available_cores(), kMostThreads);
  command.number("--threads", threads, 1, kMostThreads, "Threads that share each tick");
}

void declare(CommandLine& command, ServeOptions& options) {
  NetSettings& net = options.net;
  ReplicationSettings& limits = options.replication;
  command.use_environment();
  command.text("scenario", options.scenario, "", kScenarioHelp);
  command.text("--bind", net.bind, "ADDR", "The IPv4 or IPv6 address to listen on, or \"all\"");
  command.number("--port", net.port, 0, 65535, "The port, for TCP and UDP alike; 0 picks a free one");
  command.on_or_off("--udp", net.udp, "Whether clients are offered UDP");
  command.number("--public-udp-port", limits.public_udp_port, 1, 65535,
                 "The UDP port that clients are told; by default, the port that they connected to");
  declare_threads(command, options.threads);
  command.word("--log-level", options.log_level, {"debug", "info", "warn", "error"}, "The least that is logged");
  command.number("--max-clients", limits.max_clients, 1, 65536, "Players and spectators together");
  command.number("--max-plain-agents", limits.max_plain_agents, 1, 1'000'000, "Agents in a plain snapshot");
  command.number("--max-message-bytes", net.max_message_bytes, 512, 1 << 20, "The size of a client's message");
  command.number("--max-message-rate", limits.max_message_rate, 1, 100'000, "Messages a second from one client");
  command.number("--max-queued-bytes", net.max_queued_bytes, 1 << 16, 1LL << 40,
                 "Bytes waiting for all slow clients together");
  command.number("--client-budget", limits.client_budget, 4'000, 1'000'000,
                 "Bytes a second of compact snapshots to one client");
  command.number("--max-camera-radius", limits.max_camera_radius, 0, 8192,
                 "Metres that a spectator may see; 0 admits none");
  command.seconds("--hello-timeout", limits.hello_timeout, 0.1, 3600, "Seconds from connecting to Hello");
  command.seconds("--idle-timeout", net.idle_timeout, 0.2, 3600, "Seconds without answering a ping");
  command.seconds("--resume-window", limits.resume_window, 0, 3600,
                  "Seconds that a dropped player is kept for its client");
}

void declare(CommandLine& command, SimulateOptions& options) {
  constexpr std::int64_t kMostTicks = 1'000'000'000'000;
  command.text("scenario", options.scenario, "", kScenarioHelp);
  command.number("--ticks", options.ticks, 0, kMostTicks, "How many ticks to run");
  declare_threads(command, options.threads);
  command.word("--simd", options.simd, {"auto", "scalar"}, "The widest vectors to use; the result is the same");
  command.text("--trace", options.trace, "F.csv", "Writes every agent's state");
  command.number("--every", options.every, 1, kMostTicks, "Traces only the ticks that are multiples of this");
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
  SimulateOptions simulating;
  MapOptions mapping;
  RouteOptions routing;
  std::string scenario;

  CommandLine serve_command = program.subcommand("serve", "Serves a scenario to clients");
  declare(serve_command, serving);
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
    return serve(serving);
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
