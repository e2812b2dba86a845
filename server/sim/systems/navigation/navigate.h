// Following a planned way at any angle: straight to the furthest point of it that can be seen.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// Steers the agent in `row` toward `target`, asks the planner for a way if it needs one, and tells when it has
/// arrived or cannot. It changes only that agent's own navigator, so agents can do it in parallel.
Steering navigate(State& state, Row row, const Self& self, const std::optional<Body>& target, const Navigate& rule,
                  std::vector<Event>& events);

}  // namespace drover
