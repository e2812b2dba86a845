// The system that moves and turns NPCs.
#pragma once

#include "server/sim/spatial/world_view.h"
#include "server/sim/systems/avoidance/crowd.h"

namespace drover {

/// On entry `next` holds, for each NPC that has steered in this tick, the velocity that it has chosen, and the heading
/// that it was asked to take, or zero. The others keep their velocities and headings.
/// Moves each NPC by that velocity plus its drift, sliding along walls, turns it, and leaves the result in `next`.
/// Clears the flag in `tags` of a drift that has faded. If any kind touches walls, `wall_hits` says, by row, whether a
/// wall has bent the agent's move.
void move_agents(const WorldView& world, const Crowd& crowd, std::span<Tag> tags, SlotColumn<MotionState>& motions,
                 Kinematics& next, std::vector<std::uint8_t>& wall_hits);

/// During a tick: adds to an agent's drift, in time for this tick's move.
void add_drift(Tag& tag, MotionState& motion, Vec2 change);

/// Between ticks: adds to an agent's drift, which shows in its velocity at once.
void knock(Agents& agents, SlotColumn<MotionState>& motions, Row row, Vec2 change);

}  // namespace drover
