// Follows the sum of some vector fields.
#pragma once

#include "server/sim/systems/motion.h"
#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/fields.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct FollowField {
  static constexpr std::string_view kType = "field";
  static constexpr BehaviorTraits kTraits{
      .destination = Destination::kOngoing, .memory = Memory::kNone, .brakes = false};

  enum class Mode : std::uint8_t { kVelocity, kForce, kPush };

  std::vector<Reference> fields;
  Mode mode = Mode::kVelocity;

  Parameters parameters() {
    return {{.key = "fields",
             .value = &fields,
             .help = "The names of the fields to add up",
             .required = true,
             .refers_to = Reference::To::kField},
            {"mode", Choice::of(mode, {"velocity", "force", "push"}),
             "Whether the sum is its desired velocity, a steering force, or an outside force such as wind"}};
  }

  void steer(SteeringBatch& batch) const {
    FieldSamples samples{};
    for (const Reference& field : fields)
      add_field(batch.world(), field.index, batch.agents(), batch.sensor(), samples);
    const float per_mass = 1 / batch.kind().definition.mass;
    batch.blend([&](std::size_t i, const Self& self) {
      const FieldSample& sample = samples[i];
      if (mode == Mode::kVelocity) return Steering::velocity(sample.value, sample.desired_speed());
      if (mode == Mode::kForce)
        return Steering::acceleration(sample.value * per_mass, sample.desired_speed() * per_mass);
      const SteeringOutput& output = batch.output();
      add_drift(output.tags[batch.row(i)], output.components.motions[batch.slot(i)],
                sample.value * (batch.weight() * per_mass * self.limits.dt_s));
      return Steering{};
    });
  }

  static void explain(Annotator& /*annotator*/) {}
};

}  // namespace drover
