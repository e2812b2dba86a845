// The system that reports what the kinds with `contacts` touch.
#pragma once

#include "server/sim/core/event.h"
#include "server/sim/spatial/swept_index.h"

namespace drover {

/// The pairs that are touching, rising: an agent whose kind has `contacts`, and the other agent, or kNoAgent for a
/// wall.
using Touching = std::vector<std::pair<AgentId, AgentId>>;

/// Reports each pair that has touched during this tick and was not touching before. Both bodies are swept along their
/// moves, so a fast body misses nothing. Each agent's events are in the order of its impacts, with a wall last.
/// `wall_hits` is from `move_agents`.
void report_touches(const WorldView& world, const Kinematics& next, const SweptIndex& swept,
                    std::span<const std::uint8_t> wall_hits, Touching& touching, SlotColumn<Blackboard>& blackboards,
                    std::vector<Event>& events);

}  // namespace drover
