// Puts an obstacle between the agent and the target.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/cover.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct Hide : Targeted {
  static constexpr std::string_view kType = "hide";
  static constexpr BehaviorTraits kTraits{
      .destination = Destination::kOngoing, .memory = Memory::kNone, .brakes = false, .detours = true};

  float search_radius = 30;
  float margin = 1;

  Parameters parameters() {
    return target_parameters("What to hide from",
                             {{"search_radius", &search_radius, "How far it looks for cover", "m", kDistances},
                              {"margin", &margin, "The gap that it leaves behind the cover", "m", kMargins}});
  }

  void steer(SteeringBatch& batch) const {
    const Arena& arena = batch.world().arena;
    const auto take_cover = [&](std::size_t i, const Self& self, const Body& threat) {
      const Steering straight = hide(self, threat, arena, search_radius, margin);
      // `hide` finds its own way round an obstacle, but not round a map's cells.
      if (arena.tiles() == nullptr) return straight;
      batch.drop_detour_if(i, [&](Vec2 end) { return arena.is_open(threat.position, end); });
      return batch.detour(i, self, straight).value_or(straight);
    };
    batch.blend_with_or_without_target(*this, take_cover, [&](std::size_t i) {
      batch.drop_detour_if(i, [](Vec2 /*end*/) { return true; });
      return Steering{};
    });
  }

  void explain(Annotator& annotator) const {
    annotator.add_target(target, sight);
    annotator.add_aim("hiding place");
  }
};

}  // namespace drover
