#include "common/wire/agent_state.h"

#include "common/geometry/trigonometry.h"

namespace drover {
namespace {

constexpr float kHeadingStep = kFullTurn / kHeadingSteps;

std::int32_t nearest_step(float steps, float most) {
  return static_cast<std::int32_t>(std::clamp(steps, -most, most) + std::copysign(0.5F, steps));
}

}  // namespace

Vec2 AgentState::facing() const {
  return heading == kAlongVelocity ? normalize(velocity(), {1, 0}) : direction_of(heading_radians());
}

float AgentState::heading_radians() const {
  if (heading == kAlongVelocity) return angle_of(velocity());
  return static_cast<float>(heading > kHeadingSteps / 2 ? heading - kHeadingSteps : heading) * kHeadingStep;
}

void AgentState::quantize(Vec2 new_position, Vec2 new_velocity, Vec2 new_facing) {
  constexpr float kMaxPositionSteps = 1 << 20;
  constexpr float kMaxVelocitySteps = std::numeric_limits<std::int16_t>::max() - 1;
  x = nearest_step(new_position.x * kPositionSteps, kMaxPositionSteps);
  y = nearest_step(new_position.y * kPositionSteps, kMaxPositionSteps);
  vx = static_cast<std::int16_t>(nearest_step(new_velocity.x * kVelocitySteps, kMaxVelocitySteps));
  vy = static_cast<std::int16_t>(nearest_step(new_velocity.y * kVelocitySteps, kMaxVelocitySteps));

  constexpr float kTangentOfTolerance = 0.052F;  // just under 3 degrees
  const bool along = std::abs(cross(velocity(), new_facing)) < dot(velocity(), new_facing) * kTangentOfTolerance;
  heading =
      along ? kAlongVelocity
            : static_cast<std::uint8_t>(
                  (nearest_step(angle_of(new_facing) / kHeadingStep, kHeadingSteps) + kHeadingSteps) % kHeadingSteps);
}

}  // namespace drover
