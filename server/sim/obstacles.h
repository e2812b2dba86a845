// The obstacles of a running world: doors that open and close, and barricades that come and go.
#pragma once

#include "server/sim/state.h"

namespace drover {

/// Builds the arena and the planner's grids from the definition.
void lay_out_obstacles(State& state);

/// An index into the definition's obstacles, as these others take.
std::optional<std::size_t> find_obstacle(const State& state, const std::string& name);
void set_open(State& state, std::size_t index, bool open);
void remove_obstacle(State& state, std::size_t index);
/// Takes a checked one.
void add_obstacle(State& state, ObstacleDefinition obstacle);

/// The system that works the doors which have timers.
void work_doors(State& state);

}  // namespace drover
