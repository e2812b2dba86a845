// The system that moves agents from state to state.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// At the end of a tick, so that it knows that tick's contacts: takes each agent's first transition that holds.
void decide(State& state);

/// Starts the state afresh, even if it is the one that the agent is in.
void enter_state(State& state, Row row, StateId next);

/// With no `target`, the agent attends to nobody.
void attend_to(State& state, Row row, std::optional<Row> target);

/// Drops what an agent has worked out about where it is going.
void forget_way(State& state, Row row);

}  // namespace drover
