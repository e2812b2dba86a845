// The obstacles of a running world: doors that open and close, and barricades that come and go.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// Builds the arena and the planner's grids from the definition.
void lay_out_obstacles(State& state);

/// Takes an index into the definition's obstacles.
void set_open(State& state, std::size_t index, bool open);

/// Follows a change of definition. It costs only a comparison if the obstacles are as they were.
void replace_obstacles(State& state, const Definition& old, std::span<const Path> old_paths);

/// Moves the bodies there that overlap an obstacle to the nearest clear place.
void clear_bodies_from(State& state, const Box& area);

/// The system that works the doors which have timers.
void work_doors(State& state);

}  // namespace drover
