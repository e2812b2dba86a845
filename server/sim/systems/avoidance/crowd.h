// Every body as collision avoidance sees it, for one tick.
#pragma once

#include <vector>

#include "common/geometry/box_index.h"
#include "server/sim/core/components.h"

namespace drover {

/// Two bodies that may overlap by the end of the tick. The first has avoidance, and the second may have.
struct Pair {
  Row first = 0;
  Row second = 0;
};

using PairsByJob = std::vector<std::vector<Pair>>;

/// What the kernels need of every neighbour, in eight numbers. `wish` and `priority` are from the last tick.
struct Mover {
  Vec2 position;
  Vec2 velocity;
  Vec2 wish;
  float radius = 0;
  float priority = 0;
};

/// All that its neighbours need to know of a body, in one line of the cache.
struct alignas(64) AvoidanceBody : Mover {
  Intent intent;
  float inverse_mass = 0;  ///< 0 for a body without avoidance, which others cannot count on to make any effort.
  float shortfall = -1;    ///< As in CrowdMemory, as of the last tick. Negative if the body has not settled.
  AgentId id = kNoAgent;

  [[nodiscard]] bool is_settled() const { return shortfall >= 0; }
};

/// An *outlier* is a body that is far larger or faster than most that avoid. Outliers are indexed apart, so that they
/// do not make every search wider.
struct Crowd {
  /// The `x` of an outlier, at which no search of the columns finds it.
  static constexpr float kOutlierX = 1e18F;

  std::vector<AvoidanceBody> bodies;  ///< By row.
  /// By row, for searching. They are padded, so that a whole vector can be loaded at any row.
  std::vector<float> x, y, radius;
  float widest = 0;   ///< The largest radius, outliers aside.
  float fastest = 0;  ///< The highest speed, outliers aside.
  std::vector<Row> outliers;
  BoxIndex outlier_index;  ///< Of all that each outlier may reach in this tick.
  float tick_s = 0;

  [[nodiscard]] bool is_outlier(Row row) const { return x[row] == kOutlierX; }
  /// How far from its centre a body may reach in this tick.
  [[nodiscard]] float reach_of(Row row) const { return radius[row] + length(bodies[row].velocity) * tick_s; }
};

}  // namespace drover
