// Combines what a batch's behaviours ask for into each agent's next velocity.
#pragma once

#include "server/sim/definition/definition.h"
#include "server/sim/spatial/batch.h"
#include "server/sim/systems/avoidance/crowd.h"
#include "server/sim/systems/steering/steering.h"

namespace drover {

/// A dynamic agent adds up accelerations, with `max_force / mass` to spend. A kinematic one adds up velocities, with
/// `max_speed` to spend.
class Blender {
 public:
  Blender(const KindDefinition& kind, const Limits& limits, bool keeps_intents)
      : limits_(limits),
        budget_(limits.kinematic ? limits.max_speed : limits.max_acceleration),
        response_rate_(1 / limits.lag_s),
        response_time_s_(std::max(kind.response_time_s, kMinResponse)),
        by_priority_(kind.blend == Blend::kPriority),
        keeps_intents_(keeps_intents) {}

  /// Returns the part that was added to agent `i`'s total.
  Vec2 add(std::size_t i, Vec2 velocity, const Steering& steering, float weight) {
    if (steering.request == Steering::Request::kNothing) return {};
    Vec2 part = weighted(velocity, steering, weight * steering.urgency);
    if (keeps_intents_) note_intent(i, steering, weight * steering.urgency, part);
    if (by_priority_) {
      part = truncate(part, std::max(budget_ - spent_[i], 0.F));
      spent_[i] += length(part);
    }
    total_x_[i] += part.x;
    total_y_[i] += part.y;
    desired_speed_[i] = std::max(desired_speed_[i], steering.desired_speed);
    asked_[i] |= steering.request == Steering::Request::kAcceleration ? kAcceleration : kVelocity;
    return part;
  }

  /// Whether `add_all` may be used.
  [[nodiscard]] bool is_plain_sum() const { return !by_priority_ && !keeps_intents_; }

  /// Like `add` for every agent, with `answer(i)` giving a `LaneSteering`.
  template <Steering::Request Request, typename Answer>
  void add_all(const Batch& batch, float weight, const Answer& answer) {
    constexpr bool kIsVelocity = Request == Steering::Request::kVelocity;
    static_assert(kIsVelocity || Request == Steering::Request::kAcceleration);
    const float scale = kIsVelocity ? velocity_scale(weight) : acceleration_scale(weight);
    const float own_share = kIsVelocity && !limits_.kinematic ? 1 : 0;
    constexpr auto kRequest = kIsVelocity ? kVelocity : kAcceleration;
    in_lanes(batch.size(), [&](std::size_t i) {
      const LaneSteering steering = answer(i);
      const Vec2 own = kIsVelocity ? Vec2{batch.vx[i], batch.vy[i]} * own_share : Vec2{};
      const Vec2 part = choose(steering.asks, (steering.value - own) * scale, {});
      total_x_[i] += part.x;
      total_y_[i] += part.y;
      asked_[i] |= steering.asks ? kRequest : 0;
    });
  }

  void add_heading(std::size_t i, Vec2 heading, float weight) {
    if (!by_priority_ || heading_[i] == Vec2{}) heading_[i] += heading * weight;
  }

  [[nodiscard]] bool is_asked_for_velocity(std::size_t i) const { return (asked_[i] & kVelocity) != 0; }

  /// After the last behaviour: turns the totals into velocities. An agent that was asked nothing coasts.
  void conclude(const Batch& batch) {
    const Limits limits = limits_;
    const float budget = budget_;
    if (limits.kinematic) {
      for (std::size_t i = 0; i < batch.size(); ++i)
        set_total(i, truncate(asked_[i] != 0 ? total(i) : Vec2{batch.vx[i], batch.vy[i]}, limits.max_speed));
      return;
    }
    in_lanes(batch.size(), [this, &batch, budget, dt_s = limits.dt_s, max_speed = limits.max_speed](std::size_t i) {
      set_total(i, capped(Vec2{batch.vx[i], batch.vy[i]} + capped(total(i), budget) * dt_s, max_speed));
    });
  }

  /// Call this and `intent` only after `conclude`.
  [[nodiscard]] Vec2 next_velocity(std::size_t i) const { return total(i); }

  /// The velocity at which the agent's behaviours would balance. Only for a blender that keeps intents.
  [[nodiscard]] Intent intent(std::size_t i, Vec2 velocity) const {
    const IntentSum& sum = intent_sums_[i];
    Intent intent = sum.intent;
    intent.velocity = limits_.kinematic || sum.weight == 0
                          ? next_velocity(i)
                          : capped(velocity + intent.velocity * (limits_.lag_s / sum.weight), limits_.max_speed);
    if (!intent.has_destination() && desired_speed_[i] == 0) intent.stop_distance = Intent::kAimless;
    return intent;
  }

  /// Not a unit vector; zero if no behaviour asked for a heading.
  [[nodiscard]] Vec2 heading(std::size_t i) const { return heading_[i]; }
  [[nodiscard]] float desired_speed(std::size_t i) const { return desired_speed_[i]; }

 private:
  static constexpr float kMinResponse = 0.01F;
  // The bits of `asked_`.
  static constexpr std::uint32_t kVelocity = 1;
  static constexpr std::uint32_t kAcceleration = 2;

  struct IntentSum {
    Intent intent;     ///< Its velocity holds the sum of the parts, before any budget.
    float weight = 0;  ///< The total weight of the behaviours that ask for a velocity.
  };

  [[nodiscard]] Vec2 total(std::size_t i) const { return {total_x_[i], total_y_[i]}; }
  void set_total(std::size_t i, Vec2 value) {
    total_x_[i] = value.x;
    total_y_[i] = value.y;
  }

  [[nodiscard]] float velocity_scale(float weight) const {
    return limits_.kinematic ? weight : weight * response_rate_;
  }
  [[nodiscard]] float acceleration_scale(float weight) const {
    return limits_.kinematic ? weight * response_time_s_ : weight;
  }

  void note_intent(std::size_t i, const Steering& steering, float weight, Vec2 part) {
    IntentSum& sum = intent_sums_[i];
    sum.intent.velocity += part;
    if (steering.request != Steering::Request::kAcceleration) sum.weight += weight_of(steering, weight);
    if (steering.destination == kNoPlace || sum.intent.has_destination()) return;
    sum.intent.destination = steering.destination;
    sum.intent.stop_distance = steering.stop_distance;
  }

  [[nodiscard]] float weight_of(const Steering& steering, float weight) const {
    return steering.request == Steering::Request::kSettling ? std::min(weight, limits_.lag_s / limits_.dt_s) : weight;
  }

  [[nodiscard]] Vec2 weighted(Vec2 velocity, const Steering& steering, float weight) const {
    if (steering.request == Steering::Request::kAcceleration) return steering.value * acceleration_scale(weight);
    return (limits_.kinematic ? steering.value : steering.value - velocity) *
           velocity_scale(weight_of(steering, weight));
  }

  Limits limits_;
  float budget_;
  float response_rate_;
  float response_time_s_;
  bool by_priority_;
  bool keeps_intents_;
  std::vector<IntentSum> intent_sums_ = std::vector<IntentSum>(keeps_intents_ ? kBatchSize : 0);
  std::array<float, kBatchSize> total_x_{}, total_y_{};
  std::array<Vec2, kBatchSize> heading_{};
  std::array<float, kBatchSize> spent_{};
  std::array<float, kBatchSize> desired_speed_{};
  std::array<std::uint32_t, kBatchSize> asked_{};
};

}  // namespace drover
