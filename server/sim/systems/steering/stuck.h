// Notices agents that have somewhere to go and are not getting there.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// Headway is checked this many times in a kind's `stuck_time`, and not on every tick.
inline constexpr std::uint8_t kHeadwayChecks = 4;

inline bool is_time_to_check_headway(const State& state, const Kind& kind) {
  const std::uint64_t ticks = ticks_in(kind.definition.stuck_time_s / kHeadwayChecks, kind.limits.dt_s);
  return (state.tick + 1) % std::max<std::uint64_t>(ticks, 1) == 0;
}

/// An agent makes headway when it gets a tenth as far as its urge would take it in `stuck_time`.
inline void check_headway(Agents& agents, Row row, const Kind& kind, float urge, std::vector<Event>& events) {
  constexpr float kFaintestUrge = 0.05F;  // m/s
  Record& record = agents.record(row);
  const Vec2 position = agents.now.position(row);
  const float seconds = kind.definition.stuck_time_s;
  const Limits& limits = kind.conducts[agents.tags[row].state].limits;
  const float speed = std::min({urge, limits.max_speed, limits.max_acceleration * seconds});
  // One that is stuck must get well clear before it counts as free, or creeping would have it report again and again.
  const float headway = 0.1F * speed * seconds + (record.stalls == kHeadwayChecks ? 2 * kind.limits.radius : 0);
  if (speed < kFaintestUrge || record.settled || distance(position, record.anchor) > headway) {
    record.anchor = position;
    record.stalls = 0;
  } else if (record.stalls < kHeadwayChecks) {
    ++record.stalls;
    if (record.stalls == kHeadwayChecks) {
      events.emplace_back(Stuck{agents.tags[row].id, position});
    }
  }
}

}  // namespace drover
