// The angles of wandering. They are most of its cost, so they are worked out for a whole batch at once, in SIMD.
#pragma once

#include "server/sim/spatial/batch.h"

namespace drover {

/// A wanderer turns toward a point that drifts round this circle, which lies ahead of it.
struct WanderCircle {
  float distance = 4;
  float radius = 2;
  float drift_time_s = 1.5F;
};

/// For each agent of a batch, in that agent's own frame.
struct WanderTargets {
  BatchColumn point_x, point_y;  ///< The point on the circle.
  BatchColumn way_x, way_y;      ///< A unit vector, turned as far toward the point as the agent means to turn just now.
};

WanderTargets wander_targets(const Batch& batch, const WanderCircle& circle, float lag_s, std::uint64_t seed,
                             double time_s, Simd simd);

}  // namespace drover
