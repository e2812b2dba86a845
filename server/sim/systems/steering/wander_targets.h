// Wandering. Its angles are most of its cost, so they are worked out for a whole batch at once.
#pragma once

#include "server/sim/definition/behavior.h"
#include "server/sim/spatial/batch.h"
#include "server/sim/systems/steering/steering.h"

namespace drover {

/// Where each agent of a batch feels like going, in its own frame.
struct Whims {
  BatchColumn point_x, point_y;  ///< On the circle ahead.
  BatchColumn way_x, way_y;      ///< As far round toward that as it means to turn just now.
};

Whims whims_of(const Batch& batch, const Wander& rule, float lag_s, std::uint64_t seed, double time_s, Simd simd);

/// Turns to face a point that drifts round a circle ahead, and goes the way that it faces.
inline Steering wander(const Self& self, const Wander& rule, const Whims& whims, std::size_t i) {
  return Steering::velocity(rotate(self.heading, {whims.way_x[i], whims.way_y[i]}) *
                            (self.limits.max_speed * rule.pace))
      .by(self.position + rotate({whims.point_x[i], whims.point_y[i]}, self.heading));
}

}  // namespace drover
