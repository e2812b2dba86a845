// The systems that keep agents with `avoidance` clear of other bodies.
#pragma once

#include "server/sim/core/explanation.h"
#include "server/sim/state/world_state.h"

namespace drover {

/// Before steering: takes down where every body is and how it moves.
void observe_crowd(State& state);

/// After steering: changes each avoiding agent's chosen velocity to the nearest that runs into nothing.
void avoid_collisions(State& state);

/// The same for one agent. `steer_other` is called with each neighbour whose intent it needs.
std::vector<Constraint> avoid_alone(State& state, Row row, const std::function<void(Row)>& steer_other);

/// After moving: pushes apart the bodies that overlap all the same. No push crosses a wall.
void separate_bodies(State& state);

}  // namespace drover
