// The system that tells who has entered or left a zone.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// After moving. An agent is in a zone if its centre is.
void watch_zones(State& state);

}  // namespace drover
