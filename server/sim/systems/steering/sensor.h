// The neighbour sums of one batch, which its behaviours and fields share.
#pragma once

#include "server/sim/spatial/neighbor_sums.h"
#include "server/sim/spatial/world_view.h"

namespace drover {

class NeighborSensor {
 public:
  /// `kind` is that of the batch's agents. A batch of mere points has none.
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): `sense` fills the sums, and most kinds never call it
  NeighborSensor(const WorldView& world, std::optional<KindId> kind, const Batch& batch)
      : world_(world), kind_(kind), batch_(batch) {}

  /// Runs a pass over the neighbours, unless that pass is the one that ran last.
  const NeighborSums& sense(const NeighborQuery& query) {
    if (sensed_ != &query) sum_neighbors(world_.agents, world_.grid, batch_, query, world_.execution.simd, sums_);
    sensed_ = &query;
    counts_itself_ = kind_ && query.reach(NeighborSum::kAway, *kind_) >= 0;
    return sums_;
  }

  /// From the last pass: the inverse-square push on agent `i`, including that of any neighbour on the same point.
  [[nodiscard]] Vec2 away(std::size_t i) const {
    const Vec2 sum{sums_.away_x[i], sums_.away_y[i]};
    return sums_.coincident[i] > (counts_itself_ ? 1.F : 0.F) ? sum + coincident_push(i) : sum;
  }

  /// From the last pass: whether any agent of the batch has a neighbour on the same point.
  [[nodiscard]] bool has_coincident() const {
    return greatest_in_lanes(batch_.size(), [&](std::size_t i) { return sums_.coincident[i]; }) >
           (counts_itself_ ? 1.F : 0.F);
  }

  /// The push on agent `i` from something on the same point. There is no direction between the two, so the push takes a
  /// random one, and is as hard as from a neighbour 0.1 m away.
  [[nodiscard]] Vec2 coincident_push(std::size_t i) const {
    constexpr float kAssumedDistance = 0.1F;
    return world_.random(Random::Use::kParting, batch_.id[i]).direction(world_.tick) / square(kAssumedDistance);
  }

 private:
  const WorldView& world_;
  std::optional<KindId> kind_;
  const Batch& batch_;
  const NeighborQuery* sensed_ = nullptr;
  bool counts_itself_ = false;
  NeighborSums sums_;
};

}  // namespace drover
