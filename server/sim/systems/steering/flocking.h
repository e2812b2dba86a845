// Separation, alignment and cohesion, from the sums over an agent's neighbours.
#pragma once

#include "server/sim/spatial/neighbor_sums.h"
#include "server/sim/systems/steering/steering.h"

namespace drover {

/// Agents on one point have no direction to part in, so each takes a random one, as hard as from a neighbour this
/// many metres away.
inline constexpr float kPartingDistance = 0.1F;

/// Away from each neighbour, by the inverse square of its distance. `away` is that sum.
inline Steering separate(Vec2 away, float strength) {
  return away == Vec2{} ? Steering{} : Steering::acceleration(away * strength);
}

/// Takes on the neighbours' mean velocity.
inline Steering align(const NeighborSums& sums, std::size_t i) {
  if (sums.flow_count[i] == 0) return {};
  return Steering::velocity(Vec2{sums.flow_x[i], sums.flow_y[i]} / sums.flow_count[i]);
}

/// A spring toward the neighbours' mean position. It is critically damped along its own line, and against their motion
/// and not the ground's, so a flock gathers without swinging through itself and without slowing down.
inline Steering cohere(const Self& self, const NeighborSums& sums, std::size_t i, float strength) {
  if (sums.center_count[i] == 0) return {};
  const float share = 1 / sums.center_count[i];
  const Vec2 offset = Vec2{sums.center_x[i], sums.center_y[i]} * share;
  const Vec2 relative = Vec2{sums.center_vx[i], sums.center_vy[i]} * share - self.velocity;
  const float opening_rate = dot(relative, offset) / (length_squared(offset) + square(self.limits.radius));
  const float damping = self.limits.kinematic ? 0 : 2 * std::sqrt(strength);
  return Steering::acceleration(offset * (strength + damping * opening_rate));
}

}  // namespace drover
