// Turns toward a point that drifts round a circle ahead, and goes the way that the agent faces.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/steering_batch.h"
#include "server/sim/systems/steering/wander_targets.h"

namespace drover {

struct Wander {
  static constexpr std::string_view kType = "wander";
  static constexpr BehaviorTraits kTraits{.destination = Destination::kNone, .memory = Memory::kNone, .brakes = false};

  WanderCircle circle;
  float pace = 1;

  Parameters parameters() {
    return {{"circle_distance", &circle.distance, "How far ahead the circle is", "m", kDistances},
            {"circle_radius", &circle.radius, "The circle's radius; larger turns harder", "m", kDistances},
            {"drift_time", &circle.drift_time_s, "How long the point takes to reach a new place on the circle", "s",
             kIntervals},
            {"pace", &pace, "Its speed, as a share of `max_speed`", "", {0, 1}}};
  }

  void steer(SteeringBatch& batch) const {
    batch.use_unweighted_lag();  // so that a light weight turns the agent less
    const WorldView& world = batch.world();
    const WanderTargets targets = wander_targets(batch.agents(), circle, batch.limits().lag_s, world.tables.seed(),
                                                 world.time_s(), world.execution.simd);
    batch.blend_in_lanes<Steering::Request::kVelocity>(
        [&targets, speed = batch.limits().max_speed * pace](std::size_t i, const Self& self) {
          const Vec2 way = rotate(self.heading, {targets.way_x[i], targets.way_y[i]});
          const Vec2 point = self.position + rotate({targets.point_x[i], targets.point_y[i]}, self.heading);
          return LaneSteering{.value = way * speed, .aim = point};
        });
  }

  void explain(Annotator& annotator) const {
    const Body& self = annotator.self();
    annotator.add_mark({"wander circle", {self.position + self.heading * circle.distance}, circle.radius});
    annotator.add_aim("wander point");
  }
};

}  // namespace drover
