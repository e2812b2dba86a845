// The systems that decide where agents want to go.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// Gives each follower a leader, which it keeps for as long as that leader lives, and a rank.
void assign_stations(State& state);

/// Runs every NPC's behaviours. It leaves in `agents.next` the velocity that each has chosen, and the heading that it
/// was told to take, or zero.
void steer(State& state);

/// What each of an agent's behaviours answered, in the order of its conduct.
struct SteeringNotes {
  struct Answer {
    Steering::Asks asks = Steering::Asks::kNothing;
    Vec2 value;
    std::optional<Vec2> aim;
    Vec2 part;  ///< As the Blender added it.
  };
  std::vector<Answer> answers;
  Vec2 desired_velocity;
};

/// Steers one NPC just as `steer` would.
SteeringNotes steer_alone(State& state, Row row);

}  // namespace drover
