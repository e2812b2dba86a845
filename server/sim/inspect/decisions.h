// Explains why an agent is in its state, and how near each of its transitions is to holding.
#pragma once

#include "server/sim/core/explanation.h"
#include "server/sim/state/world_state.h"

namespace drover {

/// For an agent whose kind has states. It needs the indexes of a dry run.
Decisions explain_decisions(const WorldState& state, Row row);

}  // namespace drover
