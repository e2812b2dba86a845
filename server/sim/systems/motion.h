// The system that moves and turns NPCs.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// Moves each NPC by the velocity that steering chose plus its drift, along any walls, and turns it.
void move_agents(State& state);

/// During a tick: adds to the part of an agent's velocity that comes from outside, in time for its move.
void add_drift(Agents& agents, Row row, Vec2 change);

/// The same between ticks, where it shows in the agent's velocity at once.
void knock(Agents& agents, Row row, Vec2 change);

}  // namespace drover
