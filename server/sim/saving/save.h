// Saves a world in two steps: a quick copy between ticks, and then the slow conversion on any thread.
#pragma once

#include "server/sim/saving/saved_world.h"
#include "server/sim/state/world_state.h"

namespace drover {

/// The saved members of a `LastingState`, and the tables that give them their meaning.
struct StateCopy {
  std::shared_ptr<const Tables> tables;
  std::uint64_t tick = 0;
  Agents agents;
  Components components;
  std::vector<Player> players;
  std::vector<float> world_values;
  std::vector<ZoneState> zones;
  std::vector<DoorState> doors;
  Touching touching;
  std::vector<std::pair<std::uint64_t, AgentId>> expiries;
};

/// Reuses the memory that `copy` has.
void copy_state(const WorldState& state, StateCopy& copy);

SavedWorld to_saved(const StateCopy& copy);

}  // namespace drover
