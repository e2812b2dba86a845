// The system that tests each agent's transitions.
#pragma once

#include "server/sim/spatial/world_view.h"
#include "server/sim/systems/state_machine/states.h"

namespace drover {

/// Runs at the end of a tick, so that the tick's contacts and arrivals are known. Returns each agent's first transition
/// that holds. Looking for a target updates the agent's blackboard, its sightings and its flag in `tags`, and nothing
/// else is written.
std::vector<StateChange> test_transitions(const WorldView& world, std::span<const float> world_values,
                                          std::span<Tag> tags, SlotColumn<Blackboard>& blackboards,
                                          SlotColumn<Sighting>& sightings);

}  // namespace drover
