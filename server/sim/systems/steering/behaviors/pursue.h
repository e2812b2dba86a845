// Intercepts a moving target.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/basic.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

/// When the agent, at full speed, can first meet a quarry that holds its course. If the agent never can,
/// the time that it takes to reach where the quarry is now.
inline float time_to_meet(const Self& self, const Body& quarry) {
  const Vec2 offset = quarry.position - self.position;
  const float speed = std::max(self.limits.max_speed, 1e-3F);
  const float closing = -dot(offset, quarry.velocity);
  const float discriminant =
      square(closing) + (square(speed) - length_squared(quarry.velocity)) * length_squared(offset);
  const float rate = discriminant >= 0 ? closing + std::sqrt(discriminant) : 0;
  return rate > 0 ? length_squared(offset) / rate : length(offset) / speed;
}

/// Heads for where the quarry will be if it holds its course.
inline Steering pursue(const Self& self, const Body& quarry, float max_prediction_s) {
  const float lead_s = std::min(time_to_meet(self, quarry), max_prediction_s);
  return seek(self, quarry.position + quarry.velocity * lead_s);
}

struct Pursue : Targeted {
  static constexpr std::string_view kType = "pursue";
  static constexpr BehaviorTraits kTraits{
      .destination = Destination::kTarget, .memory = Memory::kNone, .brakes = false};

  float max_prediction_s = kDefaultPredictionSeconds;

  Parameters parameters() { return target_parameters("What to intercept", {prediction_parameter(max_prediction_s)}); }

  void steer(SteeringBatch& batch) const {
    batch.blend_with_target(
        *this, [this](const Self& self, const Body& quarry) { return pursue(self, quarry, max_prediction_s); });
  }

  void explain(Annotator& annotator) const {
    annotator.add_target(target, sight);
    annotator.add_aim("predicted point");
  }
};

}  // namespace drover
