// The agents that share one SIMD vector through the stages of avoidance. They are all of one kind, in one state.
#pragma once

#include "server/sim/core/kind.h"
#include "server/sim/systems/avoidance/half_planes.h"
#include "server/sim/systems/avoidance/neighbor_search.h"

namespace drover {

/// Below this share of its top speed, an agent is idle or stalled.
inline constexpr float kSlow = 0.2F;

/// An `AvoidanceBody` in each lane.
struct AvoidanceBodies {
  Vec2s position, velocity, intent, destination;
  Floats radius{}, share{}, opposed{}, settled{};

  void set(std::size_t lane, const AvoidanceBody& body) {
    position.set(lane, body.position);
    velocity.set(lane, body.velocity);
    intent.set(lane, body.intent.velocity);
    destination.set(lane, body.intent.destination);
    radius[lane] = body.radius;
    share[lane] = body.share;
    opposed[lane] = body.opposed;
    settled[lane] = body.settled;
  }
};

/// One neighbour of each agent, and where that neighbour is relative to the agent. A neighbour's rank is its index in
/// the agent's list of neighbours.
struct Neighbors : AvoidanceBodies {
  Floats gap{};                 ///< From surface to surface. Unlimited where the agent has no more neighbours.
  Vec2s toward;                 ///< From the agent to the neighbour; of unit length, or zero.
  Vec2s way;                    ///< The direction of the neighbour's intent; of unit length, or zero.
  Floats shares_destination{};  ///< 1 or 0.
};

/// Lanes that have no agent, or no neighbour of some rank, hold whatever they held before.
struct alignas(64) AvoidanceBatch {
  static constexpr std::size_t kMaxWalls = 8;

  AvoidanceBodies own;
  Floats neighbor_count{};
  Floats quarry{};  ///< The rank of the neighbour that the agent hunts, or -1.
  std::array<Neighbors, kMaxNeighbors> ranks;
  /// The walls' half-planes, and then one for each rank.
  std::array<HalfPlane, kMaxWalls + kMaxNeighbors> planes;

  std::array<std::uint32_t, kMaxLanes> may_touch{};  ///< A bit for each rank that is within `touching_range`.
  Floats least_gap_to_settled{};                     ///< To a settled neighbour with the same destination.
  Floats left{};                                     ///< Metres to the agent's destination.
  Vec2s preferred;  ///< The preferred velocity: first as if the agent were alone, and then adjusted for the crowd.
  Vec2s drift;
  Vec2s chosen;  ///< Steering's choice of velocity, and then avoidance's.

  Limits limits;
  float horizon_s = 0;
  float touching_range = 0;  ///< How much two bodies can close in one tick, with room for being pushed.
  std::size_t wall_count = 0;
  std::size_t rank_count = 0;

  [[nodiscard]] std::span<const Neighbors> neighbors() const { return std::span(ranks).first(rank_count); }
};

/// The stages that are arithmetic alone, as compiled for one instruction set.
struct AvoidanceKernels {
  void (*build_orca_planes)(AvoidanceBatch&);
  void (*adjust_preferred_velocity)(AvoidanceBatch&);
  void (*solve_velocity)(AvoidanceBatch&);
};

AvoidanceKernels avoidance_kernels(Simd simd);

}  // namespace drover
