#include "server/sim/systems/motion.h"

#include <mutex>

#include "server/sim/core/braking.h"

namespace drover {
namespace {

/// Below this speed, in m/s, an agent is at rest and keeps its heading.
constexpr float kResting = 1e-3F;
/// Below this speed an agent's heading trails its velocity, as if towed on a line of `kTrail` metres, so that jostling
/// does not spin the agent.
constexpr float kCreeping = 0.15F;
constexpr float kTrail = 0.05F;
/// Below this speed an agent is stopped outright, before its velocity decays into slow denormal numbers.
constexpr float kStill = 1e-6F;

/// Millington's Align: turns toward `wanted` within the kind's limits, and brakes so as not to swing past.
Vec2 turn_toward(Vec2 heading, Vec2 wanted, const Kind& kind, float ease_s, float& turn_rate) {
  const float dt_s = kind.limits.dt_s;
  const float acceleration = kind.limits.kinematic ? kUnlimited : kind.max_turn_acceleration;
  const float angle = angle_between(heading, wanted);
  const float desired =
      std::copysign(std::min(kind.max_turn_rate, stopping_speed(std::abs(angle), acceleration, ease_s)), angle);
  turn_rate += std::clamp(desired - turn_rate, -acceleration * dt_s, acceleration * dt_s);
  if (std::abs(turn_rate) < kResting / 10) turn_rate = 0;
  return turn_rate == 0 ? heading : normalize(rotate(heading, direction_of(turn_rate * dt_s)));
}

/// The heading of an agent that faces the way that it moves.
Vec2 heading_along(Vec2 heading, Vec2 velocity, const Limits& limits) {
  const float squared = length_squared(velocity);
  if (squared > square(std::min(kCreeping, limits.max_speed / 32))) return velocity / std::sqrt(squared);
  return squared > square(kResting) ? normalize(heading + velocity * (limits.dt_s / kTrail), heading) : heading;
}

/// The heading of an agent with avoidance. The more that it is held up, the more it faces the way that it means to go,
/// and the slower that it moves, the slower it turns. So jostling in a queue or a heap does not spin it.
Vec2 heading_in_crowd(Vec2 heading, Vec2 velocity, Vec2 intent, const Limits& limits) {
  constexpr float kTurnRate = 12;  // rad/s, at top speed
  const float speed = length(velocity);
  if (speed < kResting) return heading;
  const float held_up = std::max(1 - square(speed) / std::max(length_squared(intent), square(kResting)), 0.F);
  const Vec2 wanted = normalize(velocity + intent * held_up, heading);
  const float most = kTurnRate * limits.dt_s * speed / std::max(limits.max_speed, speed);
  const float side = cross(heading, wanted);
  if (std::abs(side) <= most && dot(heading, wanted) > 0) return wanted;
  return normalize(heading + right_of(heading) * std::copysign(most, side));
}

/// `requested` is the heading that a behaviour asked for, or zero. `natural` is the one that the agent takes otherwise.
Vec2 next_heading(Vec2 heading, Vec2 requested, Vec2 natural, const Kind& kind, MotionState& motion) {
  if (requested != Vec2{}) return turn_toward(heading, requested, kind, kind.limits.lag_s, motion.turn_rate);
  if (kind.max_turn_rate == kUnlimited && kind.max_turn_acceleration == kUnlimited) return natural;
  return turn_toward(heading, natural, kind, kind.limits.dt_s, motion.turn_rate);
}

/// Moves a drifting agent. What the walls leave of its velocity is split back into `own` and `drift`, and the drift
/// fades.
Slide slide_drifting(const Arena& arena, Vec2 from, const Kind& kind, Vec2& own, Vec2& drift) {
  const Vec2 total = own + drift;
  Slide slide = arena.slide(from, kind.limits.radius, total * kind.limits.dt_s, total);
  if (const Vec2 normal = normalize(slide.velocity - total); normal != Vec2{}) {
    own -= normal * std::min(dot(own, normal), 0.F);
    drift -= normal * std::min(dot(drift, normal), 0.F);
  }
  drift = drift * kind.drift_kept;
  if (length_squared(drift) <= square(kResting / 10)) drift = {};
  slide.velocity = own + drift;
  return slide;
}

/// Returns the squared length of the agent's step.
float move_agent(const WorldView& world, const Crowd& crowd, Row row, Tag& tag, MotionState& motion, Kinematics& next) {
  const Kind& kind = world.tables.kinds[tag.kind];
  const Vec2 from = world.agents.now.position(row);
  Vec2 own = next.velocity(row);
  if (length_squared(own) < square(kStill)) own = {};

  Slide slide;
  if (tag.has(Tag::Flag::kDrifting)) {
    slide = slide_drifting(world.arena, from, kind, own, motion.drift);
    tag.set(Tag::Flag::kDrifting, motion.drift != Vec2{});
  } else {
    slide = world.arena.slide(from, kind.limits.radius, own * kind.limits.dt_s, own);
    own = slide.velocity;
  }
  const Vec2 heading = world.agents.now.heading(row);
  const Vec2 natural = kind.definition.avoidance
                           ? heading_in_crowd(heading, own, crowd.bodies[row].intent.velocity, kind.limits)
                           : heading_along(heading, own, kind.limits);
  next.set_heading(row, next_heading(heading, next.heading(row), natural, kind, motion));
  next.set_position(row, slide.position);
  next.set_velocity(row, slide.velocity);
  if (slide.wrapped) ++motion.jumps;
  return length_squared(slide.wrapped ? world.arena.offset(from, slide.position) : slide.position - from);
}

}  // namespace

void add_drift(Tag& tag, MotionState& motion, Vec2 change) {
  motion.drift = truncate(motion.drift + change, kMaxSpeed);
  tag.set(Tag::Flag::kDrifting, true);
}

void knock(Agents& agents, SlotColumn<MotionState>& motions, Row row, Vec2 change) {
  MotionState& motion = motions[agents.slot_of(row)];
  const Vec2 own = agents.now.velocity(row) - motion.drift;
  add_drift(agents.tags[row], motion, change);
  agents.now.set_velocity(row, own + motion.drift);
}

float move_agents(const WorldView& world, const Crowd& crowd, std::span<Tag> tags, SlotColumn<MotionState>& motions,
                  Kinematics& next) {
  std::mutex mutex;
  float longest_squared = 0;
  world.execution.for_each_range(tags.size(), [&](Row begin, Row end) {
    float longest_in_range = 0;
    for (Row row = begin; row < end; ++row) {
      Tag& tag = tags[row];
      if (tag.kind == kPlayerKind) continue;
      longest_in_range = std::max(longest_in_range, move_agent(world, crowd, row, tag, motions[tag.slot], next));
    }
    const std::scoped_lock lock(mutex);
    longest_squared = std::max(longest_squared, longest_in_range);
  });
  return std::sqrt(longest_squared);
}

}  // namespace drover
