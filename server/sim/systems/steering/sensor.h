// What the agents of one batch perceive.
#pragma once

#include "server/sim/spatial/targets.h"
#include "server/sim/systems/steering/flocking.h"

namespace drover {

class Sensor {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): `sense` fills the sums, and most kinds never call it
  Sensor(const State& state, std::optional<KindId> kind, const Batch& batch)
      : state_(state), kind_(kind), batch_(batch) {}

  /// The target of the batch's agent `i`, if it sees one. A point is a body at rest with no id.
  [[nodiscard]] std::optional<Body> find(std::size_t i, const Target& target, const ViewCone& cone,
                                         AgentId except = kNoAgent) const {
    return find_target(state_, batch_.rows[i], batch_.body(i), target, cone, except);
  }

  /// Runs a pass over the neighbours, unless it is the one that ran last.
  const NeighborSums& sense(const Senses& senses) {
    if (sensed_ != &senses) sum_neighbors(state_.agents, state_.grid, batch_, senses, state_.execution.simd, sums_);
    sensed_ = &senses;
    counts_itself_ = kind_ && senses.reach(*kind_)[Senses::kAway] >= 0;
    return sums_;
  }

  /// From the last pass: the inverse-square push on agent `i`, including that of any on its own point.
  [[nodiscard]] Vec2 away(std::size_t i) const {
    const Vec2 sum{sums_.away_x[i], sums_.away_y[i]};
    return sums_.coincident[i] > (counts_itself_ ? 1.F : 0.F) ? sum + parting(i) : sum;
  }

  /// The push on agent `i` from something on its own point.
  [[nodiscard]] Vec2 parting(std::size_t i) const {
    return state_.random(Random::Use::kParting, batch_.id[i]).direction(state_.tick) / square(kPartingDistance);
  }

 private:
  const State& state_;
  std::optional<KindId> kind_;  ///< None for a batch of mere points.
  const Batch& batch_;
  const Senses* sensed_ = nullptr;
  bool counts_itself_ = false;
  NeighborSums sums_;
};

}  // namespace drover
