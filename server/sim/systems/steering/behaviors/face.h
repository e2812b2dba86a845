// Turns to look at the target, whichever way the agent moves.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct Face : Targeted {
  static constexpr std::string_view kType = "face";
  static constexpr BehaviorTraits kTraits{.destination = Destination::kNone, .memory = Memory::kNone, .brakes = false};

  Parameters parameters() { return target_parameters("What to look at"); }

  void steer(SteeringBatch& batch) const {
    batch.blend_heading(*this, [](const Self& self, const Body& other) {
      return normalize(other.position - self.position, self.heading);
    });
  }

  void explain(Annotator& annotator) const { annotator.add_target(target, sight); }
};

}  // namespace drover
