// Following a leader, each follower in a slot of its own.
#pragma once

#include "server/sim/definition/behavior.h"
#include "server/sim/systems/steering/steering.h"

namespace drover {

/// A follower's place in its leader's group, for one tick.
struct Station {
  Row follower = 0;
  Row leader = 0;
  std::uint32_t rank = 0;  ///< From 0, by id, so ranks close up when a follower dies.
  std::uint32_t followers = 0;
};

/// Where a slot is: x ahead of the leader and y to its right. A ring does not turn with the leader.
Vec2 slot_offset(FollowLeader::Formation formation, float spacing, std::uint32_t rank, std::uint32_t followers);

/// Arrives at its slot and moves with it.
Steering follow_leader(const Self& self, const Body& leader, const Station& station, const FollowLeader& rule);

}  // namespace drover
