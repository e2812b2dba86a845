// Pushes away from each neighbour, by the inverse square of its distance.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct Separation : NeighborRule {
  static constexpr std::string_view kType = "separation";
  static constexpr BehaviorTraits kTraits{
      .destination = Destination::kNone, .memory = Memory::kNone, .brakes = false, .sum = NeighborSum::kAway};

  float strength = 20;

  Parameters parameters() {
    return neighbor_parameters(
        "The kinds that it keeps away from; by default all, and players",
        {{"strength", &strength, "The acceleration from one neighbour at 1 m", "m/s²", kStrengths}});
  }

  void steer(SteeringBatch& batch) const {
    const NeighborSums& sums = batch.sense(*this);
    if (!batch.sensor().has_coincident()) {
      batch.blend_in_lanes<Steering::Request::kAcceleration>(
          [&sums, scale = strength](std::size_t i, const Self& /*self*/) {
            const Vec2 away{sums.away_x[i], sums.away_y[i]};
            return LaneSteering{away * scale, std::abs(away.x) + std::abs(away.y) > 0};
          });
      return;
    }
    batch.blend([&](std::size_t i, const Self& /*self*/) {
      const Vec2 away = batch.sensor().away(i);
      return away == Vec2{} ? Steering{} : Steering::acceleration(away * strength);
    });
  }

  void explain(Annotator& annotator) const { annotator.add_neighbors(*this, NeighborSum::kAway); }
};

}  // namespace drover
