// What a target means to one agent.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// The agent that this one attends to, if there is one and it lives.
inline std::optional<Row> attended_by(const State& state, Row row) {
  const Agents& agents = state.agents;
  if (!agents.tags[row].attentive) return std::nullopt;
  const Mind& mind = state.mind(row);
  if (!agents.is_taken(mind.target_slot)) return std::nullopt;
  const Row other = agents.row_of(mind.target_slot);
  return agents.tags[other].id == mind.target ? std::optional(other) : std::nullopt;
}

/// The same, if it is what `target` stands for.
inline std::optional<Row> attended_as(const State& state, Row row, const Target& target) {
  const std::optional<Row> other = attended_by(state, row);
  if (!other) return std::nullopt;
  const bool fits = target.is == Target::Is::kKind ? state.agents.tags[*other].kind == target.kind.index
                                                   : target.is == Target::Is::kGoal && state.mind(row).pinned;
  return fits ? other : std::nullopt;
}

/// For a target that is not a kind.
inline std::optional<Vec2> place_of(const State& state, Row row, const Target& target) {
  if (target.is == Target::Is::kGoal) {
    const Record& record = state.agents.record(row);
    return record.has_goal ? std::optional(record.goal) : std::nullopt;
  }
  if (target.is == Target::Is::kHome) return state.mind(row).home;
  if (target.is != Target::Is::kLastSeen) return target.point;
  return state.has_minds && state.mind(row).has_seen ? std::optional(state.mind(row).last_seen) : std::nullopt;
}

/// The target of `viewer`, which is in `row`, if it is within the cone. A point is a body at rest with no id.
inline std::optional<Body> find_target(const State& state, Row row, const Body& viewer, const Target& target,
                                       const ViewCone& cone, AgentId except = kNoAgent) {
  if (const std::optional<Row> attended = attended_as(state, row, target);
      attended && state.agents.tags[*attended].id != except) {
    const Body body = state.agents.body(*attended);
    if (cone.sees(viewer.heading, body.position - viewer.position)) return body;
    if (state.mind(row).pinned) return std::nullopt;
  }
  if (target.is == Target::Is::kKind) {
    const std::optional<Row> nearest = state.kinds[target.kind.index].nearest.find(viewer, cone, except);
    return nearest ? std::optional(state.agents.body(*nearest)) : std::nullopt;
  }
  const std::optional<Vec2> place = place_of(state, row, target);
  return place && cone.sees(viewer.heading, *place - viewer.position) ? std::optional(Body{.position = *place})
                                                                      : std::nullopt;
}

}  // namespace drover
