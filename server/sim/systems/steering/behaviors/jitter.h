// A force in a random direction, which is drawn afresh after each interval.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct Jitter {
  static constexpr std::string_view kType = "jitter";
  static constexpr BehaviorTraits kTraits{.destination = Destination::kNone, .memory = Memory::kNone, .brakes = false};

  float strength = 5;
  float interval_s = 0.1F;

  Parameters parameters() {
    return {{"strength", &strength, "The size of the force", "N", kStrengths},
            {"interval", &interval_s, "How long it keeps one direction", "s", kIntervals}};
  }

  void steer(SteeringBatch& batch) const {
    const WorldView& world = batch.world();
    const auto interval = static_cast<std::uint64_t>(world.time_s() / interval_s);
    const float acceleration = strength / batch.kind().definition.mass;
    batch.blend([&](std::size_t /*i*/, const Self& self) {
      return Steering::acceleration(world.random(Random::Use::kJitter, self.id).direction(interval) * acceleration);
    });
  }

  static void explain(Annotator& /*annotator*/) {}
};

}  // namespace drover
