// The agents that share one SIMD vector through the stages of avoidance. They are all of one kind, in one state.
#pragma once

#include "server/sim/core/kind.h"
#include "server/sim/systems/avoidance/half_planes.h"
#include "server/sim/systems/avoidance/neighbor_search.h"

namespace drover {

/// An `AvoidanceBody` in each lane.
struct AvoidanceBodies {
  /// The bodies are first copied here whole, and `spread` then turns them into columns with vector shuffles. That is
  /// quicker than copying each number to its column.
  std::array<Mover, kMaxLanes> movers;
  Vec2s position, velocity, wish;
  Floats radius{}, priority{}, inverse_mass{};

  void set(std::size_t lane, const AvoidanceBody& body) {
    movers[lane] = static_cast<const Mover&>(body);
    inverse_mass[lane] = body.inverse_mass;
  }

  void spread() {
    in_lanes([this](std::size_t i) {
      position.x[i] = movers[i].position.x;
      position.y[i] = movers[i].position.y;
      velocity.x[i] = movers[i].velocity.x;
      velocity.y[i] = movers[i].velocity.y;
      wish.x[i] = movers[i].wish.x;
      wish.y[i] = movers[i].wish.y;
      radius[i] = movers[i].radius;
      priority[i] = movers[i].priority;
    });
  }
};

/// One neighbour of each agent, and where that neighbour is relative to the agent. A neighbour's rank is its index in
/// the agent's list of neighbours.
struct Neighbors : AvoidanceBodies {
  /// From surface to surface. It is `kFar` where the agent has no more neighbours, and for the agent's quarry.
  Floats gap{};
  Vec2s toward;  ///< From the agent to the neighbour; of unit length, or zero.
  Vec2s way;     ///< The direction of the neighbour's wish; of unit length, or zero.
};

/// Lanes that have no agent, or no neighbour of some rank, hold whatever they held before.
struct alignas(64) AvoidanceBatch {
  static constexpr std::size_t kMaxWalls = 8;
  static constexpr float kFar = 1e9F;

  AvoidanceBodies own;  ///< Its `wish` and `priority` become those that it publishes for the next tick.
  Floats neighbor_count{};
  Floats quarry{};  ///< The rank of the neighbour that the agent hunts, or -1.
  std::array<Neighbors, kMaxNeighbors> ranks;
  /// The walls' half-planes, and then one for each rank.
  std::array<HalfPlane, kMaxWalls + kMaxNeighbors> planes;

  std::array<std::uint32_t, kMaxLanes> may_touch{};  ///< A bit for each rank that is within `touching_range`.
  Floats left{};                                     ///< Metres to the agent's destination.
  Floats pace{};                                     ///< As in CrowdMemory.
  Floats turn{};                                     ///< As in CrowdMemory.
  Floats aimless{};                                  ///< 1 or 0.
  Vec2s off_wall;  ///< The normal of the nearest wall that the agent is up against, or zero.
  Vec2s intent;
  Vec2s preferred;  ///< The preferred velocity: first as if the agent were alone, and then adjusted for the crowd.
  Vec2s drift;
  Vec2s chosen;  ///< Steering's choice of velocity, and then avoidance's.

  Limits limits;
  float horizon_s = 0;
  float time_gap_s = 0;
  float touching_range = 0;  ///< How much two bodies can close in one tick, with room for being pushed.
  std::size_t wall_count = 0;
  std::size_t rank_count = 0;

  [[nodiscard]] std::span<const Neighbors> neighbors() const { return std::span(ranks).first(rank_count); }
};

/// The stages that are arithmetic alone, as compiled for one instruction set.
struct AvoidanceKernels {
  void (*build_orca_planes)(AvoidanceBatch&);
  void (*choose_way)(AvoidanceBatch&);
  void (*keep_gap)(AvoidanceBatch&);
  void (*give_way)(AvoidanceBatch&);
  void (*solve_velocity)(AvoidanceBatch&);
};

AvoidanceKernels avoidance_kernels(Simd simd);

}  // namespace drover
