// The steering rules that several behaviours build on. Each needs only the agent and what the agent is looking at.
#pragma once

#include "server/sim/core/braking.h"
#include "server/sim/systems/steering/steering.h"

namespace drover {

/// How far ahead `pursue` and `evade` predict unless they are told otherwise.
inline constexpr float kDefaultPredictionSeconds = 2;

/// Within this many metres of a place, beyond its own radius, an agent has got there and cannot be stuck.
inline constexpr float kNearEnough = 1;

/// Heads for a point at full speed, so the agent overshoots and comes round again.
inline Steering seek(const Self& self, Vec2 target) {
  const Limits& limits = self.limits;
  const Vec2 offset = target - self.position;
  const bool far = length_squared(offset) > square(limits.radius + kNearEnough + limits.max_speed * limits.dt_s);
  return Steering::velocity(normalize(offset) * limits.max_speed, far ? limits.max_speed : 0).aimed_at(target);
}

/// Runs straight away from a point at full speed.
inline Steering flee(const Self& self, Vec2 threat) {
  return Steering::velocity(normalize(self.position - threat, self.heading) * self.limits.max_speed).aimed_at(threat);
}

/// The speed at which to approach something `distance` away, so as to stop on it.
inline float approach_speed(const Limits& limits, float distance) {
  if (limits.kinematic) return std::min(limits.max_speed, distance / limits.dt_s);
  // Easing over four lags damps the approach critically. A tenth of the force is kept for holding the course.
  return std::min(limits.max_speed, stopping_speed(distance, 0.9F * limits.max_acceleration, 4 * limits.lag_s));
}

/// Comes to rest `stop_distance` from a point that moves at `target_velocity`, braking by what its force allows.
inline Steering arrive(const Self& self, Vec2 target, float stop_distance = 0, Vec2 target_velocity = {}) {
  constexpr float kThere = 0.005F;  // metres; without it, rounding would keep the agent fidgeting
  const Vec2 offset = target - self.position;
  const float left = length(offset) - stop_distance;
  const float speed = left < kThere ? 0 : approach_speed(self.limits, left);
  Steering steering = Steering::settling(truncate(normalize(offset) * speed + target_velocity, self.limits.max_speed),
                                         left > self.limits.radius + kNearEnough ? speed : 0);
  if (target_velocity == Vec2{}) steering.destination = target;
  steering.stop_distance = stop_distance;
  return steering.aimed_at(target);
}

/// Comes to rest `stop_distance` from a body. The speed at which the body draws away is added to the approach, or a
/// faster agent would trail it for ever.
inline Steering close_in(const Self& self, const Body& target, float stop_distance) {
  Steering steering = arrive(self, target.position, stop_distance);
  const Vec2 offset = target.position - self.position;
  if (dot(target.velocity, offset) <= 0) return steering;
  const Vec2 toward = normalize(offset);
  const float too_near = std::max(stop_distance - length(offset), 0.F);
  const float keeping_up = std::max(dot(target.velocity, toward) - approach_speed(self.limits, too_near), 0.F);
  steering.value = truncate(steering.value + toward * keeping_up, self.limits.max_speed);
  return steering;
}

/// Runs from where the threat will be. The lead is too short for that point to pass the agent, which would turn the
/// agent back toward the threat.
inline Steering evade(const Self& self, const Body& threat, float max_prediction_s) {
  const float closing_speed = std::max(self.limits.max_speed + length(threat.velocity), 1e-3F);
  const float lead_s = std::min(distance(self.position, threat.position) / closing_speed, max_prediction_s);
  return flee(self, threat.position + threat.velocity * lead_s);
}

}  // namespace drover
