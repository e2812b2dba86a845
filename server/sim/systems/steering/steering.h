// What a behaviour is given, and what it answers.
#pragma once

#include "server/sim/core/agents.h"

namespace drover {

/// What an agent's kind can do.
struct Limits {
  float radius = 0;
  float max_speed = 0;
  float max_acceleration = 0;  ///< For a kinematic agent, what changes its velocity by `max_speed` in one tick.
  float lag_s = 0;             ///< How far its velocity trails the one that a behaviour desires.
  float dt_s = 0;
  bool kinematic = false;
};

/// The agent that is steering. Its velocity is its own, without any drift from outside.
struct Self : Body {
  Limits limits;
};

struct Steering {
  enum class Asks : std::uint8_t {
    kNothing,
    kVelocity,
    kSettling,  ///< A velocity that must not be overshot, however great the behaviour's weight.
    kAcceleration,
  };

  Asks asks = Asks::kNothing;
  Vec2 value;
  /// How fast it would go if nothing were in its way, in m/s. Headway far below this means that it is stuck.
  float urge = 0;
  float urgency = 1;  ///< Multiplies the behaviour's weight.
  /// Where it means to stop, if anywhere, and how far short of it.
  std::optional<Vec2> destination;
  float stop_distance = 0;
  std::optional<Vec2> aim;  ///< The point that it steers by. Only an explanation reads this.

  [[nodiscard]] Steering by(Vec2 point) const {
    Steering aimed = *this;
    aimed.aim = point;
    return aimed;
  }

  static Steering velocity(Vec2 desired, float urge = 0) { return {Asks::kVelocity, desired, urge}; }
  static Steering settling(Vec2 desired, float urge = 0) { return {Asks::kSettling, desired, urge}; }
  static Steering acceleration(Vec2 value, float urge = 0) { return {Asks::kAcceleration, value, urge}; }
};

/// The highest speed from which something stops in `distance`, braking by at most `deceleration`, and over the last
/// stretch closing the gap exponentially with the time constant `ease_s`. It serves for angles too.
inline float stopping_speed(float distance, float deceleration, float ease_s) {
  return 2 * distance / (ease_s + std::sqrt(square(ease_s) + 2 * distance / deceleration));
}

}  // namespace drover
