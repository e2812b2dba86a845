// Adjusts each agent's preferred velocity, so that a crowd keeps flowing where ORCA alone would jam. Busy agents keep
// right, queue and push back, and idle agents step aside.
#pragma once

#include "common/geometry/trigonometry.h"
#include "server/sim/systems/avoidance/avoidance_batch.h"

namespace drover {

/// An idle agent steps out of the way of a neighbour that is going somewhere else.
inline Vec2s sidestep(const AvoidanceBatch& batch) {
  const float radius = batch.limits.radius;
  Vec2s step;
  for (const Neighbors& other : batch.neighbors()) {
    in_lanes([&](std::size_t i) {
      const bool near = other.gap[i] <= 2 * radius;
      const float passing = other.share[i] * (1 - other.settled[i]) * (1 - other.shares_destination[i]);
      const Vec2 lane = other.way[i];
      const Vec2 offset = batch.own.position[i] - other.position[i];
      const float in_the_way = 1 - std::abs(cross(lane, offset)) / (1.1F * (radius + other.radius[i]));
      const Vec2 aside = right_of(lane) * (cross(lane, offset) > 0 ? 1.F : -1.F);
      const Vec2 away = (aside + lane / 2) * (dot(other.intent[i], lane) * lesser(2 * in_the_way, 1));
      step.set(i, step[i] + choose(near && lesser(lesser(passing, dot(lane, offset)), in_the_way) > 0, away, {}));
    });
  }
  return step;
}

/// From 0 to 1: how far an agent is held up by others who are not going its way, or by others who are themselves so
/// held up. Negative if nobody is in its way.
inline Floats opposition(const AvoidanceBatch& batch) {
  Vec2s way;
  Floats in_the_way{};
  Floats against{};
  in_lanes([&](std::size_t i) { way.set(i, unit(batch.preferred[i])); });
  for (std::size_t k = 0; k < batch.rank_count; ++k) {
    const Neighbors& other = batch.ranks[k];
    const HalfPlane& plane = batch.planes[batch.wall_count + k];
    in_lanes([&](std::size_t i) {
      const float breach = greater(plane.offset[i] - dot(plane.normal[i], batch.preferred[i]), 0);
      in_the_way[i] += breach;
      against[i] +=
          breach * (1 - other.shares_destination[i]) * lesser(1 - dot(way[i], other.way[i]) + other.opposed[i], 1);
    });
  }
  in_lanes([&](std::size_t i) {
    const float pace =
        dot(batch.own.velocity[i], batch.preferred[i]) / greater(length_squared(batch.preferred[i]), 1e-20F);
    const float opposed = lesser(greater(1 - pace, 0), 1) * greater(against[i], 0) / greater(in_the_way[i], 1e-20F);
    against[i] = in_the_way[i] > 0 ? opposed : -1;
  });
  return against;
}

/// A push away from the bodies that press on an agent. It is of about unit length when one body touches the agent.
inline Vec2s repulsion(const AvoidanceBatch& batch) {
  constexpr float kReach = 4;  // radii
  const float radius = batch.limits.radius;
  Vec2s away;
  for (const Neighbors& other : batch.neighbors()) {
    in_lanes([&, per_room = 1 / (kReach * radius)](std::size_t i) {
      const float pressing = greater(1 - other.gap[i] * per_room, 0) * (1 - other.settled[i]);
      away.set(i, away[i] + (batch.own.position[i] - other.position[i]) * (pressing / (radius + other.radius[i])));
    });
  }
  return away;
}

/// Leaves a gap behind each neighbour who is going the same way and is further along. Of any two agents just one gives
/// way, and the gaps leave it room to do so. Otherwise a few bodies would wedge in an arch across a door.
inline Vec2s keep_queue_gap(const AvoidanceBatch& batch, Vec2s preferred) {
  // The gap that an agent leaves, in radii, and the share of its speed at which it closes each further radius of gap.
  constexpr float kGap = 0.4F;
  constexpr float kClosingRate = 0.5F;
  const Limits limits = batch.limits;
  Vec2s way;
  in_lanes([&](std::size_t i) { way.set(i, unit(preferred[i])); });
  for (const Neighbors& other : batch.neighbors()) {
    in_lanes([&, per_radius = 1 / limits.radius](std::size_t i) {
      const float gap = other.gap[i] * per_radius;
      const float walking = other.share[i] * (1 - other.settled[i]);
      const float same_way = greater(other.shares_destination[i], dot(way[i], other.way[i]));
      const float ahead = dot(other.toward[i], way[i] + other.way[i]);
      const float most = greater(dot(other.velocity[i], other.toward[i]), 0) +
                         (lesser(gap, 2) - kGap) * kClosingRate * limits.max_speed;
      const float excess = greater(dot(preferred[i], other.toward[i]) - most, 0);
      preferred.set(
          i, preferred[i] - other.toward[i] * (gap <= 2 && lesser(lesser(walking, same_way), ahead) > 0 ? excess : 0));
    });
  }
  in_lanes([&](std::size_t i) { preferred.set(i, capped(preferred[i], limits.max_speed)); });
  return preferred;
}

/// Negative for an agent that is settled, or hardly wants to move.
inline float busyness(const AvoidanceBatch& batch, std::size_t i) {
  const bool idle = length_squared(batch.preferred[i]) <= square(kSlow * batch.limits.max_speed);
  return (idle ? -1.F : 1.F) - 2 * batch.own.settled[i];
}

/// The preferred velocity of the busy agents. Keeping right forms lanes in opposing streams and turns a knot into a
/// roundabout, and repulsion keeps the roundabout loose.
inline Vec2s steer_busy_agents(AvoidanceBatch& batch) {
  // Nothing is ever exactly head-on: a turn to the right, in radians, that an agent makes whenever it is hindered.
  constexpr float kMinBias = 0.03F;
  // What is added to that turn when the agent is wholly held up by cross-traffic. With much more, it would orbit its
  // goal.
  constexpr float kMaxBias = 0.8F;
  // Such an agent also backs away, at this share of its speed for each body that touches it.
  constexpr float kRepulsion = 0.7F;
  constexpr float kMemorySeconds = 1;

  const Limits limits = batch.limits;
  const Floats opposed = opposition(batch);
  const float uptake = lesser(limits.dt_s / kMemorySeconds, 1);
  Floats& memory = batch.own.opposed;
  Floats far{};
  Vec2s turned;
  in_lanes([&](std::size_t i) {
    const float faded = memory[i] + (greater(opposed[i], 0) - memory[i]) * (busyness(batch, i) > 0 ? uptake : 0);
    memory[i] = faded > 1e-9F ? faded : 0;  // before it decays into slow denormal numbers
    far[i] = lesser(batch.left[i] / (8 * limits.radius), 1);
  });
  in_lanes([&](std::size_t i) {
    turned.set(i, rotate(batch.preferred[i], direction_of((kMinBias + kMaxBias * memory[i]) * far[i])));
  });
  const Vec2s queued = keep_queue_gap(batch, turned);
  const Vec2s room = repulsion(batch);
  in_lanes([&](std::size_t i) {
    const Vec2 hindered =
        lerp(queued[i], turned[i], memory[i]) + room[i] * (kRepulsion * far[i] * memory[i] * limits.max_speed);
    turned.set(i, choose(opposed[i] < 0, batch.preferred[i], capped(hindered, limits.max_speed)));
  });
  return turned;
}

inline void adjust_preferred_velocity(AvoidanceBatch& batch) {
  const Vec2s onward =
      in_any_lane([&](std::size_t i) { return busyness(batch, i) > 0; }) ? steer_busy_agents(batch) : Vec2s{};
  const Vec2s step = in_any_lane([&](std::size_t i) { return busyness(batch, i) < 0; }) ? sidestep(batch) : Vec2s{};
  in_lanes([&, most = batch.limits.max_speed / 2](std::size_t i) {
    const Vec2 idle = choose(length_squared(step[i]) > 0, capped(step[i], most), batch.preferred[i]);
    batch.preferred.set(i, choose(busyness(batch, i) > 0, onward[i], idle));
  });
}

}  // namespace drover
