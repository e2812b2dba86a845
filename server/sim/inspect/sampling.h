// Samples vector fields and flow fields at given points, for the inspector's overlays.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// The sum of the fields with these indices at each point. The world is left exactly as it was.
std::vector<Vec2> sample_fields(WorldState& state, std::span<const std::uint32_t> fields, std::span<const Vec2> points);

/// The direction at each point of the flow field that an agent follows, or else of the flow field that most agents
/// follow. The direction is zero where the field has none.
std::vector<Vec2> sample_flow(const WorldState& state, AgentId id, std::span<const Vec2> points);

}  // namespace drover
