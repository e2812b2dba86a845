// Brings agents into the world, clear of its walls, and takes them out.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// Makes the spawns of a new world's definition, and checks that a player could join. Throws DefinitionError.
void spawn_initial_agents(WorldState& state);

/// Adds all the agents of a checked spawn, and returns the id of the first. If any of them has no room, it adds none
/// and throws DefinitionError about `key`.
AgentId spawn_agents(WorldState& state, const SpawnDefinition& spawn, const std::string& key);

/// Throws DefinitionError if there is no room.
AgentId spawn_player(WorldState& state, const std::string& name);

void despawn(WorldState& state, Row row);
/// Removes the agents whose lifetimes are over.
void despawn_expired(WorldState& state);

}  // namespace drover
