// Takes on the neighbours' mean velocity.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct Alignment : NeighborRule {
  static constexpr std::string_view kType = "alignment";
  static constexpr BehaviorTraits kTraits{
      .destination = Destination::kNone, .memory = Memory::kNone, .brakes = false, .sum = NeighborSum::kFlow};

  Parameters parameters() { return neighbor_parameters("The kinds that it moves with; by default its own"); }

  void steer(SteeringBatch& batch) const {
    const NeighborSums& sums = batch.sense(*this);
    batch.blend_in_lanes<Steering::Request::kVelocity>([&](std::size_t i, const Self& /*self*/) {
      return LaneSteering{Vec2{sums.flow_x[i], sums.flow_y[i]} / greater(sums.flow_count[i], 1),
                          sums.flow_count[i] > 0};
    });
  }

  void explain(Annotator& annotator) const { annotator.add_neighbors(*this, NeighborSum::kFlow); }
};

}  // namespace drover
