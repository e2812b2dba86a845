// Puts an obstacle between the agent and the target.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/cover.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct Hide : Targeted {
  static constexpr std::string_view kType = "hide";
  static constexpr BehaviorTraits kTraits{
      .destination = Destination::kOngoing, .memory = Memory::kNone, .brakes = false};

  float search_radius = 30;
  float margin = 1;

  Parameters parameters() {
    return target_parameters("What to hide from",
                             {{"search_radius", &search_radius, "How far it looks for cover", "m", kDistances},
                              {"margin", &margin, "The gap that it leaves behind the cover", "m", kMargins}});
  }

  void steer(SteeringBatch& batch) const {
    batch.blend_with_target(*this, [&](const Self& self, const Body& threat) {
      return hide(self, threat, batch.world().arena, search_radius, margin);
    });
  }

  void explain(Annotator& annotator) const {
    annotator.add_target(target, sight);
    annotator.add_aim("hiding place");
  }
};

}  // namespace drover
