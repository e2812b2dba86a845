// The system that reports who has entered or left a zone.
#pragma once

#include "server/sim/core/event.h"
#include "server/sim/spatial/swept_index.h"

namespace drover {

struct ZoneState {
  std::vector<AgentId> members;  ///< By rising id. An agent is in a zone if its centre is.

  DROVER_FIELDS(saved(members))
};

/// Runs after moving. `zones` has an entry for each of the definition's zones.
void watch_zones(const WorldView& world, const Kinematics& next, const SweptIndex& swept, std::span<ZoneState> zones,
                 std::vector<Event>& events);

}  // namespace drover
