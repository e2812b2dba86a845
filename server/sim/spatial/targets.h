// Resolves a behaviour's or a transition's target for one agent.
#pragma once

#include "server/sim/spatial/world_view.h"

namespace drover {

/// The row of the agent's focus, if it has a focus and that agent still lives.
inline std::optional<Row> focus_of(const WorldView& world, Row row) {
  const Agents& agents = world.agents;
  if (!agents.tags[row].has(Tag::Flag::kHasFocus)) return std::nullopt;
  const Blackboard& blackboard = world.components.blackboards[agents.slot_of(row)];
  if (!agents.is_taken(blackboard.focus_slot)) return std::nullopt;
  const Row other = agents.row_of(blackboard.focus_slot);
  return agents.tags[other].id == blackboard.focus ? std::optional(other) : std::nullopt;
}

/// Whether a command chose the agent's focus. Only for an agent that has a focus.
inline bool is_pinned(const WorldView& world, Row row) {
  return world.components.blackboards[world.slot_of(row)].pinned;
}

/// The row of the agent's focus, if the focus stands in for `target`. It stands in for the nearest of its own kind, and
/// when it is pinned also for the goal.
inline std::optional<Row> focus_as(const WorldView& world, Row row, const Target& target) {
  const std::optional<Row> other = focus_of(world, row);
  if (!other) return std::nullopt;
  const bool fits = target.is == Target::Is::kKind ? world.agents.tags[*other].kind == target.kind.index
                                                   : target.is == Target::Is::kGoal && is_pinned(world, row);
  return fits ? other : std::nullopt;
}

/// The place that a target other than a kind means to the agent, if the agent has such a place.
inline std::optional<Vec2> place_of(const WorldView& world, Row row, const Target& target) {
  const Components& components = world.components;
  if (target.is == Target::Is::kGoal) return components.goals[world.slot_of(row)];
  if (target.is == Target::Is::kHome) return components.blackboards[world.slot_of(row)].home;
  if (target.is != Target::Is::kLastSeen) return target.point;
  return components.blackboards.is_on() ? components.blackboards[world.slot_of(row)].last_seen : std::nullopt;
}

/// The target of the agent in `row`, whose body is `viewer`, if that target is within the cone. A place is returned as
/// a body at rest with no id.
inline std::optional<Body> find_target(const WorldView& world, Row row, const Body& viewer, const Target& target,
                                       const ViewCone& cone, AgentId except = kNoAgent) {
  if (const std::optional<Row> focus = focus_as(world, row, target); focus && world.agents.tags[*focus].id != except) {
    const Body body = world.agents.body(*focus);
    if (cone.sees(viewer.heading, body.position - viewer.position)) return body;
    if (is_pinned(world, row)) return std::nullopt;
  }
  if (target.is == Target::Is::kKind) {
    const std::optional<Row> nearest = world.nearest_of(target.kind).find(viewer, cone, except);
    return nearest ? std::optional(world.agents.body(*nearest)) : std::nullopt;
  }
  const std::optional<Vec2> place = place_of(world, row, target);
  return place && cone.sees(viewer.heading, *place - viewer.position) ? std::optional(Body{.position = *place})
                                                                      : std::nullopt;
}

}  // namespace drover
