// Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha), for a batch of lanes.
#pragma once

#include "server/sim/systems/avoidance/avoidance_batch.h"

namespace drover {

/// The least change that takes a relative velocity out of those that collide.
struct Escape {
  Vec2 normal;  ///< Outward, and of unit length.
  float change = 0;
};

/// The escape from a body at `offset`, which touches the agent at the distance `both`, that is good for `1 /
/// per_horizon` seconds.
inline Escape escape(Vec2 offset, Vec2 relative, float both, float per_horizon) {
  constexpr float kTiny = 1e-12F;
  constexpr float kPartingSeconds = 0.25F;  // bodies that overlap already are asked to part in this long
  const float squared = length_squared(offset) + kTiny;
  const bool overlap = squared <= square(both);

  // The velocities that collide form a cone, cut off by a circle. `w` is from that circle's centre.
  const Vec2 w = relative - offset * per_horizon;
  const float w_along = dot(w, offset);
  const bool by_circle = -w_along * std::abs(w_along) > square(both) * (length_squared(w) + kTiny);
  const float leg = std::copysign(std::sqrt(std::abs(squared - square(both))), cross(offset, w));
  const Vec2 outward = choose(overlap, -offset, choose(by_circle, w, right_of(offset) * leg - offset * both));
  const float size = std::sqrt(length_squared(outward) + kTiny);
  const Vec2 normal = outward * (1 / size);

  const float opening = dot(relative, normal);
  const float to_clear = by_circle ? both * per_horizon - size : -opening;
  return {normal, overlap ? (both - size) * (1 / kPartingSeconds) - opening : to_clear};
}

/// Works out where each neighbour is relative to its agent, and the half-plane of velocities that keep clear of it.
inline void build_orca_planes(AvoidanceBatch& batch) {
  // How far a hunter presses into its quarry, as a share of their two radii. That makes the catch, and is too little to
  // be pushed apart.
  constexpr float kCatchDepth = 0.015F;
  // For an agent that chooses its way, only this share of the horizon binds. With more, a dense crowd would crawl.
  constexpr float kBindingShare = 0.38F;
  const AvoidanceBodies& own = batch.own;
  const float radius = batch.limits.radius;
  Floats per_horizon{};
  in_lanes([&](std::size_t i) {
    per_horizon[i] = 1 / greater((batch.aimless[i] > 0 ? 1 : kBindingShare) * batch.horizon_s, batch.limits.dt_s);
  });
  const float per_tick = 1 / batch.limits.dt_s;
  const float touching_range = batch.touching_range;
  batch.may_touch.fill(0);
  batch.own.spread();
  for (std::size_t k = 0; k < batch.rank_count; ++k) {
    Neighbors& other = batch.ranks[k];
    other.spread();
    HalfPlane& plane = batch.planes[batch.wall_count + k];
    in_lanes([&, rank = static_cast<float>(k), bit = 1U << k](std::size_t i) {
      const bool present = rank < batch.neighbor_count[i];
      const bool hunted = rank == batch.quarry[i];
      const Vec2 offset = other.position[i] - own.position[i];
      const Vec2 toward = unit(offset);
      const float both = other.radius[i] + radius;
      const float gap = present ? dot(offset, toward) - both : AvoidanceBatch::kFar;
      other.gap[i] = hunted ? AvoidanceBatch::kFar : gap;
      other.toward.set(i, toward);
      other.way.set(i, unit(other.wish[i]));
      batch.may_touch[i] |= gap < touching_range ? bit : 0;

      const float receding = dot(other.velocity[i], toward);
      // The lighter body makes more of the effort.
      const float share = own.inverse_mass[i] / greater(own.inverse_mass[i] + other.inverse_mass[i], 1e-30F);
      const Escape out = escape(offset, own.velocity[i] - other.velocity[i], both, per_horizon[i]);
      const float avoiding = dot(own.velocity[i], out.normal) + share * out.change;
      // A hunter does not avoid its quarry, and only stops short of walking into it.
      const float catching = -greater(receding, 0) - greater(gap + kCatchDepth * both, 0) * per_tick;
      plane.normal.set(i, choose(present, choose(hunted, -toward, out.normal), {}));
      const float bound = hunted ? catching : avoiding;
      plane.offset[i] = present ? bound : HalfPlane::kNone;
    });
  }
}

/// Each agent turns toward the best velocity by its own force, and uses more force than that only to keep clear.
inline void solve_velocity(AvoidanceBatch& batch) {
  const Limits limits = batch.limits;
  HalfPlanes allowed(std::span(batch.planes).first(batch.wall_count + batch.rank_count), limits.max_speed);
  const Vec2s best = allowed.nearest(batch.preferred);
  in_lanes([&](std::size_t i) {
    const Vec2 own = batch.own.velocity[i] - batch.drift[i];
    const Vec2 turned = capped(own + capped(best[i] - own, limits.max_acceleration * limits.dt_s), limits.max_speed);
    batch.chosen.set(i, choose(length_squared(best[i] - batch.intent[i]) > 0, turned, batch.chosen[i]));
  });
  batch.chosen = allowed.nearest(batch.chosen);
}

}  // namespace drover
