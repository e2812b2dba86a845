// Comes to rest at the target.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/basic.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct Arrive : Targeted {
  static constexpr std::string_view kType = "arrive";
  static constexpr BehaviorTraits kTraits{.destination = Destination::kTarget, .memory = Memory::kNone, .brakes = true};

  float stop_distance = 0;

  Parameters parameters() { return target_parameters("Where to stop", {stop_distance_parameter(stop_distance)}); }

  void steer(SteeringBatch& batch) const {
    batch.blend_with_or_without_target(
        *this,
        [this](std::size_t /*i*/, const Self& self, const Body& goal) { return close_in(self, goal, stop_distance); },
        [&](std::size_t i) { return batch.rest(i); });
  }

  [[nodiscard]] std::optional<float> distance_to_stop(const WorldView& world, Row row) const {
    const Body self = world.agents.body(row);
    const std::optional<Body> goal = find_target(world, row, self, target, ViewCone::of(sight));
    return goal ? std::optional(distance(self.position, goal->position)) : std::nullopt;
  }

  void explain(Annotator& annotator) const { annotator.add_target(target, sight); }
};

}  // namespace drover
