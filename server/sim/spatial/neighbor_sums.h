// The SIMD kernel under flocking and repulsion: exact sums over all the neighbours that each agent sees.
#pragma once

#include "common/geometry/point_grid.h"
#include "server/sim/core/view_cone.h"
#include "server/sim/spatial/batch.h"

namespace drover {

/// Two agents closer than this, in metres, are on one point: neither has a bearing from the other.
inline constexpr float kSamePoint = 0.001F;

/// What one pass over the neighbours is to add up. Each of its three sums has its own view and kinds.
class Senses {
 public:
  enum Sum : std::uint8_t { kAway, kFlow, kCenter, kSums };

  /// For one kind of neighbour, the squared radius of each sum; negative where the sum ignores that kind.
  using Reach = std::array<float, 4>;

  explicit Senses(std::size_t kinds) : reaches_(kinds, Reach{-1, -1, -1, -1}) {}

  /// Has `sum` take in the neighbours of one kind that `cone` sees.
  void add(Sum sum, const ViewCone& cone, KindId of) {
    reaches_[of][sum] = square(cone.radius);
    min_bearings_[sum] = cone.edge.x * std::abs(cone.edge.x);
    radius_ = std::max(radius_, std::min(cone.radius, 2 * kMaxWorldSide));
    wanted_ |= 1U << sum;
  }

  /// Bit `sum` is set for each sum in use.
  [[nodiscard]] unsigned wanted() const { return wanted_; }
  [[nodiscard]] float radius() const { return radius_; }
  /// The signed square of the cosine at the edge of the view.
  [[nodiscard]] float min_bearing(Sum sum) const { return min_bearings_[sum]; }
  [[nodiscard]] const Reach& reach(KindId of) const { return reaches_[of]; }

 private:
  std::vector<Reach> reaches_;
  std::array<float, kSums> min_bearings_{};
  float radius_ = 0;
  unsigned wanted_ = 0;
};

/// For each agent of a batch. Offsets run from the agent to its neighbour.
struct NeighborSums {
  BatchColumn away_x, away_y;  ///< Of -offset / distance^3.
  BatchColumn coincident;      ///< How many are on its own point, itself included if it is of a kind that it heeds.

  BatchColumn flow_x, flow_y;  ///< Of velocities.
  BatchColumn flow_count;

  BatchColumn center_x, center_y;    ///< Of offsets.
  BatchColumn center_vx, center_vy;  ///< Of velocities.
  BatchColumn center_count;
};

/// Fills in the sums that `senses` wants. `grid` must be in the order of the agents' rows.
void sum_neighbors(const Agents& agents, const PointGrid& grid, const Batch& batch, const Senses& senses, Simd simd,
                   NeighborSums& sums);

}  // namespace drover
