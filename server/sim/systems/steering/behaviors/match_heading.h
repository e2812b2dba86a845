// Turns to face the same way as the target.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct MatchHeading : Targeted {
  static constexpr std::string_view kType = "match_heading";
  static constexpr BehaviorTraits kTraits{.destination = Destination::kNone, .memory = Memory::kNone, .brakes = false};

  Parameters parameters() { return target_parameters("The kind whose heading to copy"); }

  void check(const std::string& /*kind*/, const std::string& key) const { require_agent_target(key); }

  void steer(SteeringBatch& batch) const {
    batch.blend_heading(*this, [](const Self& /*self*/, const Body& other) { return other.heading; });
  }

  void explain(Annotator& annotator) const { annotator.add_target(target, sight); }
};

}  // namespace drover
