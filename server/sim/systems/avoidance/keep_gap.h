// Slows each agent by the gap to those ahead of it.
#pragma once

#include "server/sim/systems/avoidance/avoidance_batch.h"

namespace drover {

/// Whether the neighbour is going the agent's way and is further along. Of any two agents, only one leads the other.
inline bool leads(const Neighbors& other, std::size_t i, Vec2 way) {
  return lesser(dot(way, other.way[i]), dot(other.toward[i], way + other.way[i])) > 0;
}

/// An agent closes on one that leads it ever more slowly. So a queue does not press, and no arch wedges across a door.
inline void ease_up_to_leaders(AvoidanceBatch& batch, const Vec2s& way) {
  constexpr float kClosingRate = 0.78F;  // the share of its top speed, for each radius of gap
  const float rate = kClosingRate * batch.limits.max_speed / batch.limits.radius;
  for (const Neighbors& other : batch.neighbors()) {
    in_lanes([&](std::size_t i) {
      const Vec2 toward = other.toward[i];
      const float most = greater(dot(other.velocity[i], toward), 0) + other.gap[i] * rate;
      const float excess = greater(dot(batch.preferred[i], toward) - most, 0);
      batch.preferred.set(i, batch.preferred[i] - toward * (leads(other, i, way[i]) ? excess : 0));
    });
  }
}

/// The speed at which the nearest leader in the agent's lane is `time_gap` away, as in the collision-free speed model
/// of Tordeux, Chraibi and Seyfried.
inline Floats speeds_for_time_gap(const AvoidanceBatch& batch, const Vec2s& way) {
  Floats speeds{};
  speeds.fill(batch.limits.max_speed);
  if (batch.time_gap_s == 0) return speeds;
  for (const Neighbors& other : batch.neighbors()) {
    in_lanes([&, radius = batch.limits.radius, rate = 1 / batch.time_gap_s](std::size_t i) {
      const float both = radius + other.radius[i];
      const float in_lane = both - std::abs(cross(way[i], other.toward[i])) * (other.gap[i] + both);
      const bool is_ahead = lesser(in_lane, dot(way[i], other.toward[i])) > 0;
      speeds[i] = lesser(speeds[i], is_ahead && leads(other, i, way[i]) ? greater(other.gap[i], 0) * rate : kUnlimited);
    });
  }
  return speeds;
}

inline void keep_gap(AvoidanceBatch& batch) {
  Vec2s way;
  in_lanes([&](std::size_t i) { way.set(i, unit(batch.preferred[i])); });
  ease_up_to_leaders(batch, way);
  const Floats speeds = speeds_for_time_gap(batch, way);
  in_lanes([&](std::size_t i) { batch.preferred.set(i, capped(batch.preferred[i], speeds[i])); });
}

}  // namespace drover
