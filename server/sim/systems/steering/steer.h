// The system that runs every NPC's behaviours.
#pragma once

#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

/// Appends to `events` in the order of the jobs, whatever the number of threads.
void steer(const SteeringInput& input, const SteeringOutput& output, std::vector<Event>& events);

/// Steers one NPC exactly as `steer` would if its turn had come, drops its events, and returns what each of its
/// behaviours answered.
SteeringLog steer_alone(const SteeringInput& input, const SteeringOutput& output, Row row);

}  // namespace drover
