// What a behaviour is given, and what it answers.
#pragma once

#include "server/sim/core/agent.h"
#include "server/sim/core/kind.h"

namespace drover {

/// The agent that is steering. Its velocity is its own, without any drift from outside.
struct Self : Body {
  Limits limits;
};

/// What one behaviour asks of one agent. It has no std::optional, whose union would keep it out of registers.
struct Steering {
  enum class Request : std::uint8_t {
    kNothing,
    kVelocity,
    kSettling,  ///< A velocity that must not be overshot, however great the behaviour's weight.
    kAcceleration,
  };

  Request request = Request::kNothing;
  Vec2 value;
  /// How fast the agent would go if nothing were in its way, in m/s. Progress far below this means that it is stuck.
  float desired_speed = 0;
  float urgency = 1;  ///< Multiplies the behaviour's weight.
  /// Where the agent means to stop, if anywhere, and how far short of that place.
  Vec2 destination = kNoPlace;
  float stop_distance = 0;
  Vec2 aim = kNoPlace;  ///< The point that the agent steers by.

  [[nodiscard]] std::optional<Vec2> aim_if_any() const { return aim != kNoPlace ? std::optional(aim) : std::nullopt; }

  [[nodiscard]] Steering aimed_at(Vec2 point) const {
    Steering aimed = *this;
    aimed.aim = point;
    return aimed;
  }

  static Steering velocity(Vec2 desired, float desired_speed = 0) {
    return {Request::kVelocity, desired, desired_speed};
  }
  static Steering settling(Vec2 desired, float desired_speed = 0) {
    return {Request::kSettling, desired, desired_speed};
  }
  static Steering acceleration(Vec2 value, float desired_speed = 0) {
    return {Request::kAcceleration, value, desired_speed};
  }
};

/// The answer of a rule that runs in lanes.
struct LaneSteering {
  Vec2 value;
  bool asks = true;  ///< If not, the value is ignored.
  Vec2 aim = kNoPlace;
};

}  // namespace drover
