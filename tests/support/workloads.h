// The scenarios that the benchmarks measure. docs/performance.md describes them.
#pragma once

#include <string>

#include "server/sim/world.h"

namespace drover {

/// Boids spread evenly over a wrapping square, with 20 others within 9 m of each.
std::string flock_workload(int agents);
/// The same at 60 Hz, with one in twenty a wolf that chases players.
std::string stream_workload(int agents);

/// The same, but the rest only wander and keep apart, so their density stays even.
std::string load_workload(int agents);

/// The same among walls: one small house or tree for every 100 agents. `kind_keys` are TOML lines for both kinds.
std::string town_workload(int agents, const std::string& kind_keys = "");

/// `side` by `side` agents with avoidance, on a jittered 3 m lattice, each going to another's start.
Definition crowd_workload(int side);
/// Agents with avoidance that navigate to players, in a 512 x 512 maze whose corridors are 7 cells wide.
Definition maze_workload(int agents);

/// The deepest overlap between any two agents of this radius, as a share of their diameter.
float deepest_overlap(const World& world, float radius);

}  // namespace drover
