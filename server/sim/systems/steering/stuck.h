// Notices agents that have somewhere to go and are not getting there.
#pragma once

#include "server/sim/core/ticks.h"
#include "server/sim/spatial/world_view.h"

namespace drover {

/// Progress is checked this many times in a kind's `stuck_time`. An agent that fails them all in a row is stuck.
inline constexpr std::uint8_t kProgressChecks = 4;

inline bool is_stuck(const StuckCheck& check) { return check.stalls == kProgressChecks; }

inline bool is_time_to_check_progress(const WorldView& world, const Kind& kind, const Limits& limits) {
  return limits.is_turn_for(ticks_in(kind.definition.stuck_time_s / kProgressChecks, world.tables.tick_s()),
                            world.tick + 1);
}

/// An agent makes progress when it gets a tenth as far as `desired_speed` would take it in `stuck_time_s`. Returns true
/// if this check is the one at which the agent becomes stuck.
[[nodiscard]] inline bool check_progress(Vec2 position, float desired_speed, const Limits& limits, float stuck_time_s,
                                         StuckCheck& check) {
  constexpr float kMinDesiredSpeed = 0.05F;  // m/s
  const float speed = std::min({desired_speed, limits.max_speed, limits.max_acceleration * stuck_time_s});
  // A stuck agent must get well clear before it counts as free, or creeping would make it report again and again.
  const float needed = 0.1F * speed * stuck_time_s + (is_stuck(check) ? 2 * limits.radius : 0);
  if (speed < kMinDesiredSpeed || distance(position, check.anchor) > needed) {
    check = {.anchor = position};
    return false;
  }
  if (is_stuck(check)) return false;
  ++check.stalls;
  return is_stuck(check);
}

}  // namespace drover
