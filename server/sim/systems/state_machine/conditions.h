// The facts that transitions test, for the system that tests them and for explaining an agent alike.
#pragma once

#include "server/sim/spatial/targets.h"
#include "server/sim/systems/steering/steering_model.h"
#include "server/sim/systems/steering/stuck.h"

namespace drover {

/// At least 1.
inline std::uint64_t ticks_to_wait(const WorldView& world, float seconds) {
  return std::max<std::uint64_t>(ticks_in(seconds, world.tables.tick_s()), 1);
}

/// An agent tests sight and distance once in this many ticks. Different agents do so in each tick.
inline std::uint64_t ticks_between_looks(const WorldView& world) { return ticks_to_wait(world, 0.1F); }

/// Whether the target was in sight when the agent last should have looked.
inline bool is_unbroken(const WorldView& world, const Sighting& sighting) {
  return sighting.last_tick != 0 && world.tick - sighting.last_tick <= ticks_between_looks(world);
}

inline bool has_reported(const WorldView& world, Row row, Navigator::Report what) {
  return world.program_of(row).navigation && world.components.navigators[world.slot_of(row)].reported == what;
}

inline Trouble trouble_of(const WorldView& world, Row row) {
  if (has_reported(world, row, Navigator::Report::kUnreachable)) return Trouble::kUnreachable;
  if (is_stuck(world.components.stuck_checks[world.slot_of(row)])) return Trouble::kStuck;
  if (!world.program_of(row).navigation) return Trouble::kNone;
  const Navigator& navigator = world.components.navigators[world.slot_of(row)];
  const bool waits = (navigator.plan == Navigator::Plan::kQueued && navigator.route.empty()) || navigator.off_field;
  return waits && !navigator.direct ? Trouble::kWaitingForRoute : Trouble::kNone;
}

/// Whether a `stuck` transition holds.
inline bool is_blocked(Trouble trouble) { return trouble == Trouble::kStuck || trouble == Trouble::kUnreachable; }

/// How far the agent's centre is from the end of its way: 0 once it has settled there, and unlimited if the way has no
/// end in view. The first behaviour that has an end decides.
inline float distance_to_arrival(const WorldView& world, Row row) {
  if (has_reported(world, row, Navigator::Report::kArrived)) return 0;
  if (world.components.is_settled(world.slot_of(row)) && !has_reported(world, row, Navigator::Report::kUnreachable))
    return 0;
  for (const Behavior& behavior : world.program_of(row).behaviors) {
    if (!behavior.acts()) continue;
    if (const std::optional<float> left = steering_model(behavior).distance_to_arrival(world, row)) return *left;
  }
  return kUnlimited;
}

inline float value_of(const WorldView& world, std::span<const float> world_values, Row row, const ValueTest& rule) {
  return (rule.of == ValueTest::Of::kWorld ? world_values : world.components.values.of(world.slot_of(row)))[rule.index];
}

}  // namespace drover
