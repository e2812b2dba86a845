// Runs from where a moving target will be.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/basic.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct Evade : Targeted {
  static constexpr std::string_view kType = "evade";
  static constexpr BehaviorTraits kTraits{.destination = Destination::kNone, .memory = Memory::kNone, .brakes = false};

  float max_prediction_s = kDefaultPredictionSeconds;

  Parameters parameters() { return target_parameters("What to dodge", {prediction_parameter(max_prediction_s)}); }

  void steer(SteeringBatch& batch) const {
    batch.blend_with_target(
        *this, [this](const Self& self, const Body& threat) { return evade(self, threat, max_prediction_s); });
  }

  void explain(Annotator& annotator) const {
    annotator.add_target(target, sight);
    annotator.add_aim("predicted point");
  }
};

}  // namespace drover
