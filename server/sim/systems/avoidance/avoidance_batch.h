// A vector's worth of agents of one conduct, which avoid their neighbours in step with each other.
#pragma once

#include "server/sim/systems/avoidance/half_planes.h"
#include "server/sim/systems/avoidance/neighbor_search.h"
#include "server/sim/systems/steering/steering.h"

namespace drover {

/// Below this share of its top speed, an agent is idle or stalled.
inline constexpr float kSlow = 0.2F;

/// A `Presence` in each lane.
struct Presences {
  Vec2s position, velocity, wish, destination;
  Floats radius{}, share{}, opposed{}, settled{};

  void set(std::size_t lane, const Presence& body) {
    position.set(lane, body.position);
    velocity.set(lane, body.velocity);
    wish.set(lane, body.intent.velocity);
    destination.set(lane, body.intent.destination);
    radius[lane] = body.radius;
    share[lane] = body.share;
    opposed[lane] = body.opposed;
    settled[lane] = body.settled;
  }
};

/// One neighbour of each agent, and how the two stand to each other.
struct Neighbors : Presences {
  Floats gap{};                 ///< From surface to surface. It is unlimited where the agent has no more neighbours.
  Vec2s toward;                 ///< From the agent. This and the next are of unit length, or zero.
  Vec2s way;                    ///< That it wishes to go.
  Floats shares_destination{};  ///< 1 or 0.
};

/// Lanes that have no agent, or no neighbour of some rank, hold whatever they held before.
struct alignas(64) Squad {
  static constexpr std::size_t kMaxWalls = 8;

  Presences own;
  Floats neighbor_count{};
  Floats quarry{};  ///< The rank of the neighbour that it hunts, or -1.
  std::array<Neighbors, kMaxAvoided> ranks;
  /// Those of the walls, and then one for each rank.
  std::array<HalfPlane, kMaxWalls + kMaxAvoided> planes;

  std::array<std::uint32_t, kMaxLanes> may_touch{};  ///< A bit for each rank that is within `touching_range`.
  Floats least_gap_to_settled{};                     ///< Of those with the same destination.
  Floats left{};                                     ///< Metres to its destination.
  Vec2s wanted;  ///< What it would do were it alone, and then what manners make of that.
  Vec2s drift;
  Vec2s chosen;  ///< What steering chose, and then what avoidance makes of that.

  Limits limits;
  float horizon_s = 0;
  float touching_range = 0;  ///< How much two bodies can close in one tick, with room for being pushed.
  std::size_t wall_count = 0;
  std::size_t rank_count = 0;

  [[nodiscard]] std::span<const Neighbors> neighbors() const { return std::span(ranks).first(rank_count); }
};

/// The stages that are arithmetic alone, as compiled for one instruction set.
struct SquadKernels {
  void (*size_up_neighbors)(Squad&);
  void (*mind_manners)(Squad&);
  void (*keep_clear)(Squad&);
};

SquadKernels squad_kernels(Simd simd);

}  // namespace drover
