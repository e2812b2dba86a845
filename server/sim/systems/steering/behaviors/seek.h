// Heads for the target at full speed.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/basic.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct Seek : Targeted {
  static constexpr std::string_view kType = "seek";
  static constexpr BehaviorTraits kTraits{
      .destination = Destination::kTarget, .memory = Memory::kNone, .brakes = false};

  Parameters parameters() { return target_parameters("What to head for"); }

  void steer(SteeringBatch& batch) const {
    batch.blend_with_target(*this, [](const Self& self, const Body& goal) { return seek(self, goal.position); });
  }

  void explain(Annotator& annotator) const { annotator.add_target(target, sight); }
};

}  // namespace drover
