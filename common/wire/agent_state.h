// An agent as clients see it: quantised, so that both ends can hold exactly the same numbers.
#pragma once

#include <cstdint>

#include "common/geometry/vec2.h"

namespace drover {

inline constexpr float kPositionSteps = 64;  ///< Steps in one metre.
inline constexpr float kVelocitySteps = 8;   ///< Steps in one metre a second.
inline constexpr int kHeadingSteps = 128;    ///< Steps in a full turn.

struct AgentState {
  /// A value of `heading` that means "along the velocity". Most agents have it, so their headings are never sent.
  static constexpr std::uint8_t kAlongVelocity = kHeadingSteps;
  static constexpr std::uint8_t kJumpsModulus = 4;

  std::uint32_t id = 0;  ///< 0 where there is no agent.
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int16_t vx = 0;
  std::int16_t vy = 0;
  std::uint16_t kind = 0;
  std::uint8_t heading = 0;
  std::uint8_t jumps = 0;  ///< Changes when the agent wraps or teleports, so that clients do not interpolate across.

  friend bool operator==(const AgentState&, const AgentState&) = default;

  [[nodiscard]] Vec2 position() const { return Vec2{static_cast<float>(x), static_cast<float>(y)} / kPositionSteps; }
  [[nodiscard]] Vec2 velocity() const { return Vec2{static_cast<float>(vx), static_cast<float>(vy)} / kVelocitySteps; }
  /// A unit vector.
  [[nodiscard]] Vec2 facing() const;
  /// From -pi to pi.
  [[nodiscard]] float heading_radians() const;

  /// Sets the motion, to within 1/128 m and 1/16 m/s on each axis, and 3 degrees. `new_facing` is a unit vector.
  void quantize(Vec2 new_position, Vec2 new_velocity, Vec2 new_facing);
};

}  // namespace drover
