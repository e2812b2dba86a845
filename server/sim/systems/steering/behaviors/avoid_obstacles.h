// Looks ahead, and turns before the agent runs into a wall or an obstacle.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/obstacle_avoidance.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct AvoidObstacles {
  static constexpr std::string_view kType = "avoid_obstacles";
  static constexpr BehaviorTraits kTraits{.destination = Destination::kNone, .memory = Memory::kNone, .brakes = false};

  float look_ahead_s = 0.75F;
  float margin = 0.5F;

  Parameters parameters() {
    return {{"look_ahead", &look_ahead_s, "How far ahead it looks, beyond its braking distance", "s", kLookAheads},
            {"margin", &margin, "The room that it likes to leave", "m", kMargins}};
  }

  void steer(SteeringBatch& batch) const {
    const auto avoid = [this, &batch](std::size_t i, const Self& self) {
      return avoid_obstacles(self, batch.world().arena, look_ahead_s, margin, batch.distance_to_stop(i));
    };
    // A kinematic agent must look along the velocity that it is about to take. Along its last velocity it would find
    // the way clear on every other tick, and zigzag.
    if (batch.limits().kinematic) {
      batch.override_velocity(avoid);
    } else {
      batch.blend(avoid);
    }
  }

  static void explain(Annotator& /*annotator*/) {}
};

}  // namespace drover
