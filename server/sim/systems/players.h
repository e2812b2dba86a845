// The server's truth about players: which moves they are granted, how fast they seem to go, and who catches them.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// Starts keeping the player in `row`.
void add_player(State& state, Row row);
void remove_player(State& state, AgentId id);

/// Grants as much of the move as the player's allowance and the walls permit.
void move_player(State& state, Row row, Vec2 wanted);

/// Refills allowances, derives velocities, and lets moving obstacles push.
void update_players(State& state);

/// Tells of each NPC that touched a player during this tick and was not touching it before. Both are swept along
/// their moves, so a fast one cannot pass through unnoticed.
void find_contacts(State& state);

}  // namespace drover
