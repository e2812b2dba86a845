#include "server/sim/systems/motion.h"

#include <atomic>

namespace drover {
namespace {

/// Below this, in m/s, an agent is at rest and keeps its heading.
constexpr float kResting = 1e-3F;
/// Below this its heading trails its velocity, as if towed on a line of `kTrail` metres, so that jostling does not spin
/// it.
constexpr float kCreeping = 0.15F;
constexpr float kTrail = 0.05F;
/// Below this it is stopped outright, before its velocity decays into slow denormal numbers.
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

Vec2 next_heading(Agents& agents, Row row, const Kind& kind, Vec2 velocity) {
  const Vec2 heading = agents.now.heading(row);
  if (const Vec2 told = agents.next.heading(row); told != Vec2{}) {
    return turn_toward(heading, told, kind, kind.limits.lag_s, agents.record(row).turn_rate);
  }
  const float squared = length_squared(velocity);
  Vec2 along = heading;
  if (squared > square(std::min(kCreeping, kind.limits.max_speed / 32))) {
    along = velocity / std::sqrt(squared);
  } else if (squared > square(kResting)) {
    along = normalize(heading + velocity * (kind.limits.dt_s / kTrail), heading);
  }
  if (kind.max_turn_rate == kUnlimited && kind.max_turn_acceleration == kUnlimited) return along;
  return turn_toward(heading, along, kind, kind.limits.dt_s, agents.record(row).turn_rate);
}

/// Moves a drifting agent, and splits what the walls leave of its velocity back into its own part and its drift.
Slide slide_drifting(State& state, Row row, const Kind& kind, Vec2& own) {
  Agents& agents = state.agents;
  Vec2& drift = agents.record(row).drift;
  const Vec2 total = own + drift;
  Slide slide = state.arena.slide(agents.now.position(row), kind.limits.radius, total * kind.limits.dt_s, total);
  if (const Vec2 normal = normalize(slide.velocity - total); normal != Vec2{}) {
    own -= normal * std::min(dot(own, normal), 0.F);
    drift -= normal * std::min(dot(drift, normal), 0.F);
  }
  drift = drift * kind.drift_kept;
  agents.tags[row].drifting = length_squared(drift) > square(kResting / 10);
  if (!agents.tags[row].drifting) drift = {};
  slide.velocity = own + drift;
  return slide;
}

/// Returns the squared length of its step.
float move_agent(State& state, Row row) {
  Agents& agents = state.agents;
  const Kind& kind = state.kinds[agents.tags[row].kind];
  const Vec2 from = agents.now.position(row);
  Vec2 own = agents.next.velocity(row);
  if (length_squared(own) < square(kStill)) own = {};

  Slide slide;
  if (agents.tags[row].drifting) {
    slide = slide_drifting(state, row, kind, own);
  } else {
    slide = state.arena.slide(from, kind.limits.radius, own * kind.limits.dt_s, own);
    own = slide.velocity;
  }
  agents.next.set_heading(row, next_heading(agents, row, kind, own));
  agents.next.set_position(row, slide.position);
  agents.next.set_velocity(row, slide.velocity);
  if (slide.wrapped) ++agents.record(row).jumps;
  return length_squared(slide.wrapped ? state.arena.offset(from, slide.position) : slide.position - from);
}

}  // namespace

void add_drift(Agents& agents, Row row, Vec2 change) {
  Vec2& drift = agents.record(row).drift;
  drift = truncate(drift + change, kMaxSpeed);
  agents.tags[row].drifting = true;
}

void knock(Agents& agents, Row row, Vec2 change) {
  const Vec2 own = agents.now.velocity(row) - agents.record(row).drift;
  add_drift(agents, row, change);
  agents.now.set_velocity(row, own + agents.record(row).drift);
}

void move_agents(State& state) {
  std::atomic<float> longest_squared = 0;
  state.execution.for_each_range(state.agents.size(), [&](Row begin, Row end) {
    float longest = 0;
    for (Row row = begin; row < end; ++row) {
      if (state.agents.tags[row].kind != kPlayerKind) longest = std::max(longest, move_agent(state, row));
    }
    for (float seen = longest_squared; seen < longest && !longest_squared.compare_exchange_weak(seen, longest);) {
    }
  });
  state.longest_step = std::sqrt(longest_squared.load());
}

}  // namespace drover
