// What keeps a crowd flowing, where keeping clear alone would have it jam: lanes, queues, and making way.
#pragma once

#include "common/geometry/trigonometry.h"
#include "server/sim/systems/avoidance/avoidance_batch.h"

namespace drover {

/// An idle agent steps out of the lane of a neighbour that is going somewhere else.
inline Vec2s sidestep(const Squad& squad) {
  const float radius = squad.limits.radius;
  Vec2s step;
  for (const Neighbors& other : squad.neighbors()) {
    in_lanes([&](std::size_t i) {
      const bool near = other.gap[i] <= 2 * radius;
      const float passing = other.share[i] * (1 - other.settled[i]) * (1 - other.shares_destination[i]);
      const Vec2 lane = other.way[i];
      const Vec2 offset = squad.own.position[i] - other.position[i];
      const float in_the_way = 1 - std::abs(cross(lane, offset)) / (1.1F * (radius + other.radius[i]));
      const Vec2 aside = right_of(lane) * (cross(lane, offset) > 0 ? 1.F : -1.F);
      const Vec2 away = (aside + lane / 2) * (dot(other.wish[i], lane) * lesser(2 * in_the_way, 1));
      step.set(i, step[i] + choose(near && lesser(lesser(passing, dot(lane, offset)), in_the_way) > 0, away, {}));
    });
  }
  return step;
}

/// From 0 to 1: how far an agent is held up by others who are not going its way, or by those who are held up by such.
/// Negative if nobody is in its way.
inline Floats opposition(const Squad& squad) {
  Vec2s way;
  Floats in_the_way{};
  Floats against{};
  in_lanes([&](std::size_t i) { way.set(i, unit(squad.wanted[i])); });
  for (std::size_t k = 0; k < squad.rank_count; ++k) {
    const Neighbors& other = squad.ranks[k];
    const HalfPlane& plane = squad.planes[squad.wall_count + k];
    in_lanes([&](std::size_t i) {
      const float breach = greater(plane.offset[i] - dot(plane.normal[i], squad.wanted[i]), 0);
      in_the_way[i] += breach;
      against[i] +=
          breach * (1 - other.shares_destination[i]) * lesser(1 - dot(way[i], other.way[i]) + other.opposed[i], 1);
    });
  }
  in_lanes([&](std::size_t i) {
    const float pace = dot(squad.own.velocity[i], squad.wanted[i]) / greater(length_squared(squad.wanted[i]), 1e-20F);
    const float opposed = lesser(greater(1 - pace, 0), 1) * greater(against[i], 0) / greater(in_the_way[i], 1e-20F);
    against[i] = in_the_way[i] > 0 ? opposed : -1;
  });
  return against;
}

/// Away from the bodies that press on an agent; of about unit length when one touches.
inline Vec2s elbow_room(const Squad& squad) {
  constexpr float kReach = 4;  // radii
  const float radius = squad.limits.radius;
  Vec2s away;
  for (const Neighbors& other : squad.neighbors()) {
    in_lanes([&, per_room = 1 / (kReach * radius)](std::size_t i) {
      const float pressing = greater(1 - other.gap[i] * per_room, 0) * (1 - other.settled[i]);
      away.set(i, away[i] + (squad.own.position[i] - other.position[i]) * (pressing / (radius + other.radius[i])));
    });
  }
  return away;
}

/// Leaves a gap behind each neighbour who is going the same way and is further along. Of any two, just one gives way,
/// and the gaps leave it room to: otherwise a few bodies would wedge in an arch across a door.
inline Vec2s queue_up(const Squad& squad, Vec2s wanted) {
  // The gap that it leaves, in radii, and the share of its speed at which it closes each radius more.
  constexpr float kGap = 0.4F;
  constexpr float kKeenness = 0.5F;
  const Limits limits = squad.limits;
  Vec2s way;
  in_lanes([&](std::size_t i) { way.set(i, unit(wanted[i])); });
  for (const Neighbors& other : squad.neighbors()) {
    in_lanes([&, per_radius = 1 / limits.radius](std::size_t i) {
      const float gap = other.gap[i] * per_radius;
      const float walking = other.share[i] * (1 - other.settled[i]);
      const float same_way = greater(other.shares_destination[i], dot(way[i], other.way[i]));
      const float ahead = dot(other.toward[i], way[i] + other.way[i]);
      const float most =
          greater(dot(other.velocity[i], other.toward[i]), 0) + (lesser(gap, 2) - kGap) * kKeenness * limits.max_speed;
      const float excess = greater(dot(wanted[i], other.toward[i]) - most, 0);
      wanted.set(i,
                 wanted[i] - other.toward[i] * (gap <= 2 && lesser(lesser(walking, same_way), ahead) > 0 ? excess : 0));
    });
  }
  in_lanes([&](std::size_t i) { wanted.set(i, capped(wanted[i], limits.max_speed)); });
  return wanted;
}

/// Negative for an agent that is settled, or hardly wants to move.
inline float busyness(const Squad& squad, std::size_t i) {
  const bool idle = length_squared(squad.wanted[i]) <= square(kSlow * squad.limits.max_speed);
  return (idle ? -1.F : 1.F) - 2 * squad.own.settled[i];
}

/// For the busy. Keeping right forms lanes in opposing streams and turns a knot into a roundabout, and elbow room
/// keeps it loose.
inline Vec2s press_on(Squad& squad) {
  // Nothing is ever exactly head-on: a turn to the right, in radians, that an agent makes whenever it is hindered.
  constexpr float kMinBias = 0.03F;
  // What is added to that when it is wholly held up by cross-traffic. Much more, and it would orbit its goal.
  constexpr float kMaxBias = 0.8F;
  // It then also backs away from those who press on it, at this share of its speed for each that touches.
  constexpr float kElbowing = 0.7F;
  constexpr float kMemorySeconds = 1;

  const Limits limits = squad.limits;
  const Floats opposed = opposition(squad);
  const float uptake = lesser(limits.dt_s / kMemorySeconds, 1);
  Floats& memory = squad.own.opposed;
  Floats far{};
  Vec2s turned;
  in_lanes([&](std::size_t i) {
    const float faded = memory[i] + (greater(opposed[i], 0) - memory[i]) * (busyness(squad, i) > 0 ? uptake : 0);
    memory[i] = faded > 1e-9F ? faded : 0;  // before it decays into slow denormal numbers
    far[i] = lesser(squad.left[i] / (8 * limits.radius), 1);
  });
  in_lanes([&](std::size_t i) {
    turned.set(i, rotate(squad.wanted[i], direction_of((kMinBias + kMaxBias * memory[i]) * far[i])));
  });
  const Vec2s queued = queue_up(squad, turned);
  const Vec2s room = elbow_room(squad);
  in_lanes([&](std::size_t i) {
    const Vec2 hindered =
        lerp(queued[i], turned[i], memory[i]) + room[i] * (kElbowing * far[i] * memory[i] * limits.max_speed);
    turned.set(i, choose(opposed[i] < 0, squad.wanted[i], capped(hindered, limits.max_speed)));
  });
  return turned;
}

inline void mind_manners(Squad& squad) {
  const Vec2s onward = in_any_lane([&](std::size_t i) { return busyness(squad, i) > 0; }) ? press_on(squad) : Vec2s{};
  const Vec2s step = in_any_lane([&](std::size_t i) { return busyness(squad, i) < 0; }) ? sidestep(squad) : Vec2s{};
  in_lanes([&, most = squad.limits.max_speed / 2](std::size_t i) {
    const Vec2 idle = choose(length_squared(step[i]) > 0, capped(step[i], most), squad.wanted[i]);
    squad.wanted.set(i, choose(busyness(squad, i) > 0, onward[i], idle));
  });
}

}  // namespace drover
