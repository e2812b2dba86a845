// Runs straight away from the target.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/basic.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct Flee : Targeted {
  static constexpr std::string_view kType = "flee";
  static constexpr BehaviorTraits kTraits{.destination = Destination::kNone, .memory = Memory::kNone, .brakes = false};

  Parameters parameters() { return target_parameters("What to run from"); }

  void steer(SteeringBatch& batch) const {
    batch.blend_with_target(*this, [](const Self& self, const Body& threat) { return flee(self, threat.position); });
  }

  void explain(Annotator& annotator) const { annotator.add_target(target, sight); }
};

}  // namespace drover
