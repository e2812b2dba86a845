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

/// Whether the target is simply one kind.
inline bool is_one_kind(const Target& target) {
  return target.is == Target::Is::kKind && target.list.empty() && is_kind(target.kind.index);
}

/// Whether `other` is in one of the target's groups, as the agent in `row` sees them.
inline bool is_in_groups(const WorldView& world, Row row, const Target& target, Row other) {
  if (is_one_kind(target)) return world.agents.tags[other].kind == target.kind.index;
  return is_in_any(world.membership_of(other), target.groups(), world.allegiance_of(row));
}

std::optional<Row> find_nearest_of_groups(const WorldView& world, Row row, const Body& viewer, const Target& target,
                                          const ViewCone& cone, const NearestIndex::Exclusions& except);

/// The nearest agent within the cone that is in one of the target's groups. The focus plays no part.
inline std::optional<Row> find_nearest_target(const WorldView& world, Row row, const Body& viewer, const Target& target,
                                              const ViewCone& cone, const NearestIndex::Exclusions& except) {
  if (is_one_kind(target)) return world.index.kinds[target.kind.index].nearest.find(viewer, cone, except);
  return find_nearest_of_groups(world, row, viewer, target, cone, except);
}

/// The row of the agent's focus, if the focus stands in for `target`. It stands in for the nearest of its own group,
/// and when it is pinned also for the goal.
inline std::optional<Row> focus_as(const WorldView& world, Row row, const Target& target) {
  const std::optional<Row> other = focus_of(world, row);
  if (!other) return std::nullopt;
  const bool fits = target.is == Target::Is::kKind ? is_in_groups(world, row, target, *other)
                                                   : target.is == Target::Is::kGoal && is_pinned(world, row);
  return fits ? other : std::nullopt;
}

/// The place that a target other than a kind means to the agent, or `kNoPlace` if the agent has no such place.
inline Vec2 place_of(const WorldView& world, Row row, const Target& target) {
  const Components& components = world.components;
  if (target.is == Target::Is::kGoal) return components.goals[world.slot_of(row)].value_or(kNoPlace);
  if (target.is == Target::Is::kHome) return components.blackboards[world.slot_of(row)].home;
  if (target.is != Target::Is::kLastSeen) return target.point;
  if (!components.blackboards.is_on()) return kNoPlace;
  return components.blackboards[world.slot_of(row)].last_seen.value_or(kNoPlace);
}

/// Returns whether the agent in `row`, whose body is `viewer`, has a target within the cone, and if so puts it in
/// `found`. A place is a body at rest with no id. Hot loops use this form, since a std::optional stays out of
/// registers.
inline bool find_target(const WorldView& world, Row row, const Body& viewer, const Target& target, const ViewCone& cone,
                        AgentId except, Body& found) {
  if (const std::optional<Row> focus = focus_as(world, row, target); focus && world.agents.tags[*focus].id != except) {
    found = world.agents.body(*focus);
    if (cone.sees(viewer.heading, found.position - viewer.position)) return true;
    if (is_pinned(world, row)) return false;
  }
  if (target.is == Target::Is::kKind) {
    const std::optional<Row> nearest = find_nearest_target(world, row, viewer, target, cone, {except});
    if (nearest) found = world.agents.body(*nearest);
    return nearest.has_value();
  }
  found = {.position = place_of(world, row, target)};
  return found.position != kNoPlace && cone.sees(viewer.heading, found.position - viewer.position);
}

inline std::optional<Body> find_target(const WorldView& world, Row row, const Body& viewer, const Target& target,
                                       const ViewCone& cone, AgentId except = kNoAgent) {
  Body found;
  return find_target(world, row, viewer, target, cone, except, found) ? std::optional(found) : std::nullopt;
}

}  // namespace drover
