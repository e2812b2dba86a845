// Brings agents into the world, clear of its walls, and takes them out.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// Adds all the agents of a checked spawn and returns the first one's id. If one has no room, it adds none and throws
/// DefinitionError about `key`.
AgentId spawn_agents(State& state, const SpawnDefinition& spawn, const std::string& key);

/// Where the next player will appear. Throws DefinitionError if there is no room.
Vec2 place_player(const State& state);

AgentId spawn_player(State& state, const std::string& name);

void despawn(State& state, Row row);

}  // namespace drover
