// Vector fields: a value at every point, worked out from where the sources are in this tick.
#pragma once

#include "server/sim/systems/steering/sensor.h"

namespace drover {

/// The sum of some fields at one agent.
struct FieldSample {
  Vec2 value;
  float effort = 0;      ///< The sum of the parts' lengths, which stays large where the parts cancel.
  bool arrived = false;  ///< Whether the agent is at a source that attracts it.

  void add(Vec2 part) {
    value += part;
    effort += length(part);
  }
  [[nodiscard]] float desired_speed() const { return arrived ? 0 : effort; }
};

using FieldSamples = std::array<FieldSample, kBatchSize>;

/// Adds the field with this index to the sample of each agent in the batch.
void add_field(const WorldView& world, std::uint32_t field, const Batch& batch, NeighborSensor& sensor,
               FieldSamples& samples);

/// A vortex turns like a solid disc within its radius, and slows as 1 / distance beyond.
Vec2 sample(const VortexField& field, Vec2 point);
/// A grid is bilinear between the cells' centres, and zero outside its area.
Vec2 sample(const GridField& field, Vec2 point);

}  // namespace drover
