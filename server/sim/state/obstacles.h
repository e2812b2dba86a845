// Changes the obstacles of a running world, and keeps the arena, the agents and the planner in step with them.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// `paths` are the world's.
Obstacle make_obstacle(const ObstacleDefinition& definition, std::span<const Path> paths);

/// For a new world: sets each door as the definition says, and builds the arena and the planner's grids.
void set_up_obstacles(WorldState& state);

/// `index` is into the definition's obstacles.
void set_door(WorldState& state, std::size_t index, bool open);

// These edit the world's definition in place. Each obstacle that they take has been checked.
void add_obstacle(WorldState& state, ObstacleDefinition obstacle);
void replace_obstacle(WorldState& state, std::size_t index, ObstacleDefinition obstacle);
void remove_obstacle(WorldState& state, std::size_t index);

/// Call this after the tables have been replaced. Obstacles are matched with those of `old` by id. If none has changed,
/// it costs only the comparison.
void update_obstacles(WorldState& state, const Tables& old);

/// Moves each body within `area` that overlaps an obstacle to the nearest clear place.
void clear_bodies_from(WorldState& state, const Box& area);

}  // namespace drover
