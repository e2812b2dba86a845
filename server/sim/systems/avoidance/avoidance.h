// The systems that keep agents with `avoidance` clear of other bodies.
//
// `observe_crowd` first copies every body into one line of the cache, and steering adds each agent's intent. Then
// `avoid_collisions` takes sixteen agents at a time, one in each SIMD lane, through these stages:
//
// 1. Find up to sixteen neighbours (neighbor_search.h).
// 2. Build a half-plane of allowed velocities for each nearby wall and, by ORCA, for each neighbour (orca.h).
// 3. Decide whether the agent has settled at its destination, and what priority it has (settling.h).
// 4. Adjust its preferred velocity so that the crowd keeps flowing: turn toward free room (choose_way.h), slow by the
//    gap ahead (keep_gap.h), and make way for higher priorities (give_way.h).
// 5. Solve for the allowed velocity that is nearest to the preferred one (half_planes.h).
//
// An agent reads only its neighbours' state from before this system and writes only its own, so the order of agents
// does not matter. Avoidance cannot always succeed, so after the move `resolve_overlaps` pushes apart the bodies that
// still overlap. That is done in every tick, also for the agents whose turn it is not to steer.
#pragma once

#include <functional>

#include "server/sim/core/explanation.h"
#include "server/sim/spatial/world_view.h"
#include "server/sim/systems/avoidance/crowd.h"

namespace drover {

/// Before steering: notes where every body is and how it moves.
void observe_crowd(const WorldView& world, Crowd& crowd);

/// After steering: changes each avoiding agent's velocity in `next` to the nearest velocity that runs into nothing, and
/// lists in `pairs` the bodies that may overlap after the move.
void avoid_collisions(const WorldView& world, const Crowd& crowd, SlotColumn<CrowdMemory>& memories, Kinematics& next,
                      PairsByJob& pairs);

/// The same for one agent. `steer_other` is called with each neighbour whose intent is needed. Returns the constraints
/// on the agent's velocity.
std::vector<Constraint> avoid_alone(const WorldView& world, const Crowd& crowd, SlotColumn<CrowdMemory>& memories,
                                    Kinematics& next, Row row, const std::function<void(Row)>& steer_other);

/// After moving: pushes apart the pairs that overlap. No push crosses a wall.
void resolve_overlaps(const WorldView& world, const Crowd& crowd, const PairsByJob& pairs,
                      SlotColumn<MotionState>& motions, Kinematics& next);

}  // namespace drover
