// The systems that decide where agents want to go.
#pragma once

#include "server/sim/state.h"

namespace drover {

/// Gives each follower a leader, which it keeps for as long as that leader lives, and a rank.
void assign_stations(State& state);

/// Runs every NPC's behaviours. It leaves in `agents.next` the velocity that each has chosen, and the heading that it
/// was told to take, or zero.
void steer(State& state);

}  // namespace drover
