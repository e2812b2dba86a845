// What drover-server can be asked to do. Each returns the exit status.
#pragma once

#include <cstdint>
#include <string>

#include "server/net/server.h"
#include "server/replication/settings.h"
#include "server/scenario/maps/level.h"
#include "server/sim/world.h"

namespace drover {

struct SimulateOptions {
  std::string scenario;
  std::int64_t ticks = -1;
  std::int64_t threads = 1;
  std::string simd = "auto";
  std::string trace;
  std::int64_t every = 1;
  std::string plot;
  bool json = false;
};

struct MapOptions {
  std::string map;
  LevelOptions level;
  bool json = false;
  std::string plot;
};

struct RouteOptions {
  std::string map;
  LevelOptions level;
  std::string queries;
  std::string from;
  std::string to;
  std::string method = "astar";
};

/// Throws UsageError unless `plot` is a fit name for an SVG drawn from `source`.
void check_plot_name(const std::string& plot, const std::string& source);

int describe_map(const MapOptions& options);
int find_routes(const RouteOptions& options);

int simulate(const SimulateOptions& options);
int check_scenario(const std::string& scenario);
/// Lists the built-in scenarios, or prints the one that is named.
int show_scenarios(const std::string& name);
int check_health(const NetSettings& server);

}  // namespace drover
