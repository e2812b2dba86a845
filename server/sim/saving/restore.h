// Puts a saved world into a new one, matching kinds, states, values, paths, zones and doors by name.
#pragma once

#include "server/sim/saving/saved_world.h"
#include "server/sim/state/world_state.h"

namespace drover {

/// `state` has no agents yet, and has no events afterwards. Returns, for a person, what the definition had no place
/// for. Throws DefinitionError if the saved world is damaged, or does not belong with the definition.
std::vector<std::string> restore(const SavedWorld& saved, WorldState& state);

}  // namespace drover
