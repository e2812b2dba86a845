// Gathers toward the neighbours' mean position.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

/// A spring toward the neighbours' mean position. The spring is critically damped along its own line, and against the
/// neighbours' motion and not the ground's, so a flock gathers without swinging through itself and without slowing
/// down.
inline LaneSteering cohere(const Self& self, const NeighborSums& sums, std::size_t i, float strength, float damping) {
  const float share = 1 / greater(sums.center_count[i], 1);
  const Vec2 offset = Vec2{sums.center_x[i], sums.center_y[i]} * share;
  const Vec2 relative = Vec2{sums.center_vx[i], sums.center_vy[i]} * share - self.velocity;
  const float opening_rate = dot(relative, offset) / (length_squared(offset) + square(self.limits.radius));
  return {offset * (strength + damping * opening_rate), sums.center_count[i] > 0};
}

struct Cohesion : NeighborRule {
  static constexpr std::string_view kType = "cohesion";
  static constexpr BehaviorTraits kTraits{
      .destination = Destination::kNone, .memory = Memory::kNone, .brakes = false, .sum = NeighborSum::kCenter};

  float strength = 1.5F;

  Parameters parameters() {
    return neighbor_parameters(
        "The kinds that it gathers with; by default its own",
        {{"strength", &strength, "The acceleration when 1 m from their centre", "m/s²", kStrengths}});
  }

  void steer(SteeringBatch& batch) const {
    const NeighborSums& sums = batch.sense(*this);
    const float damping = batch.limits().kinematic ? 0 : 2 * std::sqrt(strength);
    batch.blend_in_lanes<Steering::Request::kAcceleration>(
        [&sums, damping, spring = strength](std::size_t i, const Self& self) {
          return cohere(self, sums, i, spring, damping);
        });
  }

  void explain(Annotator& annotator) const {
    const std::optional<Vec2> center = annotator.add_neighbors(*this, NeighborSum::kCenter);
    if (center) annotator.add_mark({"flock centre", {*center}});
  }
};

}  // namespace drover
