#include "server/sim/steering/obstacle_avoidance.h"

#include "common/geometry/trigonometry.h"

namespace drover {
namespace {

constexpr int kTurnsEachWay = 12;
constexpr float kLongestLook = 10;  ///< Seconds; a nearly forceless agent would otherwise look across the world.
constexpr float kMostUrgency = 20;

/// A capsule in reach, and how wide a berth the agent gives it.
struct Hazard {
  Capsule capsule;
  float berth = 0;
};

struct Prospect {
  float clear_share = kUnlimited;  ///< Of the look ahead, before the first hazard.
  const Hazard* hazard = nullptr;
};

Prospect look(std::span<const Hazard> hazards, Vec2 position, Vec2 velocity, float seconds) {
  Prospect prospect;
  for (const Hazard& hazard : hazards) {
    const auto touch =
        first_touch(hazard.capsule, position, hazard.berth, (velocity - hazard.capsule.velocity) * seconds);
    if (touch && *touch < prospect.clear_share) prospect = {*touch, &hazard};
  }
  return prospect;
}

/// The margin shrinks with speed, so that a slow agent can still reach a goal beside a wall. Within the margin it is
/// narrowed again, so that going along a corridor or through a door counts as clear.
void find_hazards(const Self& self, const Arena& arena, float margin, float seconds, std::vector<Hazard>& hazards) {
  const Limits& limits = self.limits;
  const float speed = length(self.velocity);
  const float reach = limits.radius + margin + (speed + arena.fastest_obstacle()) * seconds;
  hazards.clear();
  arena.for_each_capsule(Box::around(self.position, reach), [&](const Capsule& capsule) {
    const float gap = clearance(capsule, self.position).distance - limits.radius;
    const float fastest = speed + length(capsule.velocity);
    const float wish = margin * std::min(fastest / std::max(limits.max_speed, 1e-3F), 1.F);
    if (gap < wish + fastest * seconds)
      hazards.push_back({capsule, limits.radius + std::min(wish, gap * 0.75F) - Arena::kSkin});
  });
}

}  // namespace

Steering avoid_obstacles(const Self& self, const Arena& arena, const AvoidObstacles& rule) {
  const Limits& limits = self.limits;
  const float speed = length(self.velocity);
  const float seconds = std::min(rule.look_ahead_s + limits.dt_s + speed / (2 * limits.max_acceleration), kLongestLook);
  thread_local std::vector<Hazard> hazards;
  find_hazards(self, arena, rule.margin, seconds, hazards);
  const Prospect ahead = look(hazards, self.position, self.velocity, seconds);
  if (ahead.hazard == nullptr) return {};

  // Try first the side that the surface leans to, or the one that it already faces. Dead ahead, keep right.
  const Capsule& wall = ahead.hazard->capsule;
  const Vec2 forward = normalize(self.velocity, self.heading);
  const Vec2 touch = self.position + (self.velocity - wall.velocity) * (seconds * ahead.clear_share);
  const float lean = cross(forward, clearance(wall, touch).normal + self.heading);
  const float side = lean < -1e-4F ? -1 : 1;
  const float dodge_speed = std::max(speed, std::min(length(wall.velocity), limits.max_speed));

  Steering best = Steering::velocity({});  // boxed in: stop
  float best_share = ahead.clear_share;
  for (int attempt = 0; attempt < 2 * kTurnsEachWay && best_share <= 1; ++attempt) {
    const int steps = attempt / 2 + 1;
    const float angle = static_cast<float>(attempt % 2 == 0 ? steps : -steps) * side * kPi / kTurnsEachWay;
    const Vec2 candidate = rotate(forward, direction_of(angle)) * dodge_speed;
    const float share = look(hazards, self.position, candidate, seconds).clear_share;
    if (share <= best_share) continue;
    best_share = share;
    best.value = candidate * std::min(share, 1.F);
  }
  best.urgency = std::min(1 / square(std::max(ahead.clear_share, 0.01F)), kMostUrgency);
  return best;
}

}  // namespace drover
