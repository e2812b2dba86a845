// Vector fields: a value at every point, worked out from where the sources are in this tick.
#pragma once

#include "server/sim/systems/steering/sensor.h"

namespace drover {

/// The sum of some fields at one agent.
struct FieldSample {
  Vec2 value;
  float effort = 0;      ///< The sum of the parts' lengths, which stays large where the parts cancel.
  bool arrived = false;  ///< Whether it is at something that attracts it.

  void add(Vec2 part) {
    value += part;
    effort += length(part);
  }
  [[nodiscard]] float urge() const { return arrived ? 0 : effort; }
};

using FieldSamples = std::array<FieldSample, kBatchSize>;

/// Adds the field with this index to the sample of each agent in the batch.
void add_field(const State& state, std::uint32_t field, const Batch& batch, Sensor& sensor, FieldSamples& samples);

/// Turns like a solid disc within its radius, and slows as 1 / distance beyond.
Vec2 sample(const VortexField& field, Vec2 point);
/// Bilinear between the cells' centres, and zero outside the area.
Vec2 sample(const GridField& field, Vec2 point);

}  // namespace drover
