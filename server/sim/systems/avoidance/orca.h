// Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha), for a squad.
#pragma once

#include "server/sim/systems/avoidance/avoidance_batch.h"

namespace drover {

/// The least change that takes a relative velocity out of those that collide.
struct Escape {
  Vec2 normal;  ///< Outward, and of unit length.
  float change = 0;
};

/// From a body at `offset` that touches at the distance `both`, for `1 / per_horizon` seconds.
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

/// Works out how each neighbour stands to its agent, and the velocities that keep clear of it.
inline void size_up_neighbors(Squad& squad) {
  const Presences& own = squad.own;
  const float radius = squad.limits.radius;
  const float per_horizon = 1 / squad.horizon_s;
  const float touching_range = squad.touching_range;
  squad.may_touch.fill(0);
  squad.least_gap_to_settled.fill(kUnlimited);
  for (std::size_t k = 0; k < squad.rank_count; ++k) {
    Neighbors& other = squad.ranks[k];
    HalfPlane& plane = squad.planes[squad.wall_count + k];
    in_lanes([&, rank = static_cast<float>(k), bit = 1U << k](std::size_t i) {
      const bool present = rank < squad.neighbor_count[i];
      const Vec2 offset = other.position[i] - own.position[i];
      const float both = other.radius[i] + radius;
      const float gap = length(offset) - both + (present ? 0 : kUnlimited);
      const float shares = length_squared(other.destination[i] - own.destination[i]) < square(radius) ? 1 : 0;
      other.gap[i] = gap;
      other.toward.set(i, unit(offset));
      other.way.set(i, unit(other.wish[i]));
      other.shares_destination[i] = shares;
      squad.may_touch[i] |= gap < touching_range ? bit : 0;
      squad.least_gap_to_settled[i] =
          lesser(squad.least_gap_to_settled[i], other.settled[i] * shares > 0 ? gap : kUnlimited);

      // A hunter does not shy from its quarry. It is only stopped by it.
      const bool hunted = rank == squad.quarry[i];
      const Escape out = escape(offset, own.velocity[i] - other.velocity[i], both, per_horizon);
      const float least = dot(own.velocity[i], out.normal) + (1 - other.share[i]) * out.change;
      plane.normal.set(i, choose(present, out.normal, {}));
      plane.offset[i] = present && !hunted ? least : HalfPlane::kNone;
    });
  }
}

/// Each agent turns toward the best velocity by its own force, and takes more than that only to keep clear.
inline void keep_clear(Squad& squad) {
  const Limits limits = squad.limits;
  HalfPlanes allowed(std::span(squad.planes).first(squad.wall_count + squad.rank_count), limits.max_speed);
  const Vec2s best = allowed.nearest(squad.wanted);
  in_lanes([&](std::size_t i) {
    const Vec2 own = squad.own.velocity[i] - squad.drift[i];
    const Vec2 turned = capped(own + capped(best[i] - own, limits.max_acceleration * limits.dt_s), limits.max_speed);
    squad.chosen.set(i, choose(length_squared(best[i] - squad.own.wish[i]) > 0, turned, squad.chosen[i]));
  });
  squad.chosen = allowed.nearest(squad.chosen);
}

}  // namespace drover
