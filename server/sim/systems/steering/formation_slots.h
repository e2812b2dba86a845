// The system that gives each follower a leader, and a rank among that leader's followers.
#pragma once

#include "server/sim/spatial/world_view.h"

namespace drover {

/// A follower's place in its leader's group, for one tick.
struct FormationSlot {
  Row follower = 0;
  Row leader = 0;
  std::uint32_t rank = 0;  ///< Counts from 0 in order of id, so the ranks close up when a follower dies.
  std::uint32_t followers = 0;
};

/// Runs before steering, for the agents with a behaviour whose memory is `Memory::kLeader`. A follower keeps its leader
/// for as long as that leader lives. `slots` is left in rising order of follower.
void assign_formation_slots(const WorldView& world, SlotColumn<Relations>& relations,
                            std::vector<FormationSlot>& slots);

}  // namespace drover
