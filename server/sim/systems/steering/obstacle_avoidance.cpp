#include "server/sim/systems/steering/obstacle_avoidance.h"

#include "common/geometry/trigonometry.h"

namespace drover {
namespace {

constexpr int kTurnsEachWay = 12;
/// How many turns each way are tried when only the margin is at stake. If none helps, the agent is in a doorway.
constexpr int kSlightTurns = 2;
constexpr float kMaxLookAheadSeconds = 10;  ///< A nearly forceless agent would otherwise look across the world.
constexpr float kMaxUrgency = 30;
/// An agent dodges at no less than this share of its top speed, or it would dither its way into a corner.
constexpr float kMinDodge = 0.4F;
/// A new course must be clear this much further than the old, or it might only meet the same wall a little later.
constexpr float kFurther = 1.5F;

/// A capsule in reach, and the room that the agent would like to leave it.
struct Hazard {
  Capsule capsule;
  float margin = 0;
};

struct ProbeResult {
  float clear_share = kUnlimited;  ///< The share of the look-ahead that lies before the first hazard.
  const Capsule* hazard = nullptr;
};

class HazardProbe {
 public:
  /// Where the agent is already within the margin, the margin narrows, so that going along a corridor counts as clear.
  HazardProbe(const Self& self, const Arena& arena, float margin, float fastest, float seconds,
              std::vector<Hazard>& hazards)
      : self_(self), hazards_(hazards) {
    const float radius = self.limits.radius;
    hazards.clear();
    arena.for_each_capsule(Box::around(self.position, radius + margin + (fastest + arena.fastest_obstacle()) * seconds),
                           [&](const Capsule& capsule) {
                             const float gap = clearance(capsule, self.position).distance - radius;
                             if (gap < margin + (fastest + length(capsule.velocity)) * seconds)
                               hazards.push_back({capsule, std::min(margin, gap * 0.97F)});
                           });
  }

  /// Standing hazards count only for the first `run` metres.
  [[nodiscard]] ProbeResult look(Vec2 velocity, float seconds, bool with_margin, float run = kUnlimited) const {
    ProbeResult result;
    for (const auto& [capsule, margin] : hazards_) {
      const float room = self_.limits.radius - Arena::kSkin + (with_margin ? margin : 0);
      const auto touch = first_touch(capsule, self_.position, room, (velocity - capsule.velocity) * seconds);
      if (!touch || *touch >= result.clear_share) continue;
      if (capsule.velocity != Vec2{} || *touch * seconds * length(velocity) < run - (with_margin ? 2 * margin : 0))
        result = {*touch, &capsule};
    }
    return result;
  }

 private:
  const Self& self_;
  const std::vector<Hazard>& hazards_;
};

}  // namespace

Steering avoid_obstacles(const Self& self, const Arena& arena, float look_ahead_s, float margin, float run) {
  const Limits& limits = self.limits;
  const float speed = length(self.velocity);
  const float dodge_speed =
      std::max({speed, kMinDodge * limits.max_speed, std::min(arena.fastest_obstacle(), limits.max_speed)});
  const float seconds =
      std::min(look_ahead_s + limits.dt_s + speed / (2 * limits.max_acceleration), kMaxLookAheadSeconds);
  thread_local std::vector<Hazard> hazards;
  const HazardProbe probe(self, arena, margin, dodge_speed, seconds * kFurther, hazards);
  const ProbeResult ahead = probe.look(self.velocity, seconds, true, run);
  if (ahead.hazard == nullptr) return {};
  const bool would_hit = probe.look(self.velocity, seconds, false, run).hazard != nullptr;

  // Try first the side that the surface leans to, or the side that the agent already faces. Dead ahead, keep right.
  const Vec2 forward = normalize(self.velocity, self.heading);
  const Vec2 touch = self.position + (self.velocity - ahead.hazard->velocity) * (seconds * ahead.clear_share);
  const Vec2 normal = clearance(*ahead.hazard, touch).normal;
  const float side = cross(forward, normal + self.heading) < -1e-4F ? -1 : 1;

  Steering best = Steering::velocity({});  // boxed in: stop
  float best_share = 0;
  for (int attempt = 0; attempt < 2 * (would_hit ? kTurnsEachWay : kSlightTurns) && best_share <= 1; ++attempt) {
    const int steps = attempt / 2 + 1;
    const float angle = static_cast<float>(attempt % 2 == 0 ? steps : -steps) * side * kPi / kTurnsEachWay;
    const Vec2 candidate = rotate(forward, direction_of(angle)) * dodge_speed;
    const float share = probe.look(candidate, seconds * kFurther, true).clear_share;
    if (share <= best_share) continue;
    best_share = share;
    best.value = candidate * std::min(share, 1.F);
  }
  if (!would_hit && best_share <= 1) return {};
  // When the agent is closing faster than turning alone can mend, it also brakes straight away from the surface.
  const float closing = -dot(self.velocity - ahead.hazard->velocity, normal);
  if (would_hit && closing > limits.max_acceleration * seconds * ahead.clear_share && !limits.kinematic)
    best.value += normal * closing;
  best.urgency = std::min(2 / square(std::max(ahead.clear_share, 0.01F)), kMaxUrgency);
  return best;
}

}  // namespace drover
