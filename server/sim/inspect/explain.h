// Looks into a world by running the very code of its next tick, and then puts everything back.
#pragma once

#include "server/sim/core/explanation.h"
#include "server/sim/state/world_state.h"

namespace drover {

/// Nothing if there is no such agent.
std::optional<Explanation> explain(State& state, AgentId id);

/// The sum of the fields with these indices at each point.
std::vector<Vec2> sample_fields(State& state, std::span<const std::uint32_t> fields, std::span<const Vec2> points);

/// The direction at each point of the flow field that an agent follows, or else of the busiest. Zero where it has none.
std::vector<Vec2> sample_flow(const State& state, AgentId id, std::span<const Vec2> points);

}  // namespace drover
