#include "server/sim/systems/steering/steer.h"

#include "server/sim/systems/motion.h"
#include "server/sim/systems/navigation/navigate.h"
#include "server/sim/systems/steering/basic.h"
#include "server/sim/systems/steering/blend.h"
#include "server/sim/systems/steering/cover.h"
#include "server/sim/systems/steering/fields.h"
#include "server/sim/systems/steering/flocking.h"
#include "server/sim/systems/steering/obstacle_avoidance.h"
#include "server/sim/systems/steering/path_following.h"
#include "server/sim/systems/steering/stuck.h"
#include "server/sim/systems/steering/wander_targets.h"

namespace drover {
namespace {

/// Applies a conduct's behaviours to one batch. Each `apply` joins a rule to what it needs from the world.
class BatchSteering {
 public:
  BatchSteering(State& state, const Job& job, std::vector<Event>& events, SteeringNotes* notes = nullptr)
      : state_(state),
        events_(events),
        notes_(notes),
        agents_(state.agents),
        kind_(state.kinds[job.kind]),
        conduct_(kind_.conducts[job.state]),
        batch_(agents_, job.rows),
        sensor_(state, job.kind, batch_),
        blender_(kind_.definition, conduct_.limits, kind_.definition.avoidance || notes != nullptr) {}

  void run() {
    if (conduct_.hunts) {
      for (const Row row : batch_.rows) agents_.record(row).hunting = kNoAgent;
    }
    for (index_ = 0; index_ < conduct_.behaviors.size(); ++index_) {
      const Behavior& behavior = conduct_.behaviors[index_];
      if (!behavior.acts()) continue;
      weight_ = behavior.weight;
      limits_ = conduct_.limits;
      if (!limits_.kinematic) limits_.lag_s = std::max(limits_.lag_s / weight_, limits_.dt_s);
      std::visit([this](const auto& rule) { apply(rule); }, behavior.rule);
    }
    commit();
    if (conduct_.strives && is_time_to_check_headway(state_, kind_)) {
      for (std::size_t i = 0; i < batch_.size(); ++i)
        check_headway(agents_, batch_.rows[i], kind_, blender_.urge(i), events_);
    }
  }

 private:
  [[nodiscard]] Self self(std::size_t i) const { return {batch_.body(i), limits_}; }
  [[nodiscard]] Record& record(std::size_t i) { return agents_.record(batch_.rows[i]); }

  /// Blends in `rule(i, self)` for each agent.
  template <typename Rule>
  [[gnu::flatten]] void each(const Rule& rule) {
    for (std::size_t i = 0; i < batch_.size(); ++i) {
      const Self agent = self(i);
      const Steering steering = rule(i, agent);
      const Vec2 part = blender_.add(i, agent.velocity, steering, weight_);
      if (notes_ != nullptr) [[unlikely]]
        notes_->answers[index_] = {steering.asks, steering.value, steering.aim, part};
    }
  }

  /// Blends in `rule(self, target)` for each agent that sees a target.
  template <typename Rule>
  void each_seeing(const Targeted& targeted, const Rule& rule, bool hunts = false) {
    const ViewCone cone = ViewCone::of(targeted.sight);
    each([&](std::size_t i, const Self& agent) {
      const std::optional<Body> target = sensor_.find(i, targeted.target, cone);
      if (hunts && conduct_.hunts && target && record(i).hunting == kNoAgent) record(i).hunting = target->id;
      return target ? rule(agent, *target) : Steering{};
    });
  }

  /// Asks for the heading `rule(self, target)` for each agent that sees a target.
  template <typename Rule>
  void turn_each_seeing(const Targeted& targeted, const Rule& rule) {
    const ViewCone cone = ViewCone::of(targeted.sight);
    for (std::size_t i = 0; i < batch_.size(); ++i) {
      if (const auto target = sensor_.find(i, targeted.target, cone))
        blender_.add_heading(i, rule(self(i), *target), weight_);
    }
  }

  void apply(const Seek& rule) {
    each_seeing(rule, [](const Self& agent, const Body& target) { return seek(agent, target.position); }, true);
  }

  void apply(const Flee& rule) {
    each_seeing(rule, [](const Self& agent, const Body& threat) { return flee(agent, threat.position); });
  }

  void apply(const Arrive& rule) {
    each_seeing(
        rule, [&](const Self& agent, const Body& target) { return arrive(agent, target.position, rule.stop_distance); },
        true);
  }

  void apply(const Pursue& rule) {
    each_seeing(
        rule, [&](const Self& agent, const Body& quarry) { return pursue(agent, quarry, rule.max_prediction_s); },
        true);
  }

  void apply(const Evade& rule) {
    each_seeing(rule,
                [&](const Self& agent, const Body& threat) { return evade(agent, threat, rule.max_prediction_s); });
  }

  void apply(const Hide& rule) {
    each_seeing(rule, [&](const Self& agent, const Body& threat) { return hide(agent, threat, state_.arena, rule); });
  }

  void apply(const Face& rule) {
    turn_each_seeing(rule, [](const Self& agent, const Body& target) { return face(agent, target.position); });
  }

  void apply(const MatchHeading& rule) {
    turn_each_seeing(rule, [](const Self& /*agent*/, const Body& target) { return target.heading; });
  }

  void apply(const Interpose& rule) {
    const ViewCone cone = ViewCone::of(rule.sight);
    each([&](std::size_t i, const Self& agent) {
      const auto one = sensor_.find(i, rule.target, cone);
      const auto other = one ? sensor_.find(i, rule.other, cone, one->id) : std::nullopt;
      return one && other ? interpose(agent, *one, *other, rule.share) : Steering{};
    });
  }

  void apply(const Wander& rule) {
    limits_ = conduct_.limits;  // a light weight is meant to turn it less
    const Whims whims = whims_of(batch_, rule, limits_.lag_s, static_cast<std::uint64_t>(state_.definition.world.seed),
                                 state_.time_s(), state_.execution.simd);
    each([&](std::size_t i, const Self& agent) { return wander(agent, rule, whims, i); });
  }

  void apply(const Jitter& rule) {
    each([&, time_s = state_.time_s()](std::size_t /*i*/, const Self& agent) {
      return jitter(rule, kind_.definition.mass, state_.random(Random::Use::kJitter, agent.id), time_s);
    });
  }

  void apply(const Separation& rule) {
    sensor_.sense(conduct_.senses_of(index_));
    each([&](std::size_t i, const Self& /*agent*/) { return separate(sensor_.away(i), rule.strength); });
  }

  void apply(const Alignment& /*rule*/) {
    const NeighborSums& sums = sensor_.sense(conduct_.senses_of(index_));
    each([&](std::size_t i, const Self& /*agent*/) { return align(sums, i); });
  }

  void apply(const Cohesion& rule) {
    const NeighborSums& sums = sensor_.sense(conduct_.senses_of(index_));
    each([&](std::size_t i, const Self& agent) { return cohere(agent, sums, i, rule.strength); });
  }

  void apply(const AvoidObstacles& rule) {
    if (limits_.kinematic) {
      deferred_avoidance_ = &rule;
      deferred_index_ = index_;
      return;
    }
    each([&](std::size_t i, const Self& agent) { return avoid_obstacles(agent, state_.arena, rule, run_of(i)); });
  }

  /// How far an agent has to go before one of its behaviours stops or turns it.
  [[nodiscard]] float run_of(std::size_t i) const {
    for (const Behavior& behavior : conduct_.behaviors) {
      if (!behavior.acts()) continue;
      const PathProgress& progress = agents_.record(batch_.rows[i]).progress;
      if (const auto* follow = std::get_if<FollowPath>(&behavior.rule);
          follow != nullptr && progress.segment != PathProgress::kNotStarted) {
        return distance(batch_.position(i), state_.paths[follow->path.index].segments()[progress.segment].to);
      }
      if (std::holds_alternative<Navigate>(behavior.rule)) return 0;  // its way is clear of all that stands still
      const auto* rule = std::get_if<Arrive>(&behavior.rule);
      if (rule == nullptr) continue;
      if (const auto target = sensor_.find(i, rule->target, ViewCone::of(rule->sight)))
        return distance(batch_.position(i), target->position);
    }
    return kUnlimited;
  }

  void apply(const Navigate& rule) {
    // These go by slot, and so are scattered.
    for (const Row row : batch_.rows) {
      __builtin_prefetch(&state_.navigator(row));
      __builtin_prefetch(&state_.navigator(row).off_field);
    }
    const ViewCone cone = ViewCone::of(rule.sight);
    each([&](std::size_t i, const Self& agent) {
      const std::optional<Body> target = sensor_.find(i, rule.target, cone);
      if (conduct_.hunts && target && record(i).hunting == kNoAgent) record(i).hunting = target->id;
      return navigate(state_, batch_.rows[i], agent, target, rule, events_);
    });
  }

  void apply(const FollowLeader& rule) {
    each([&](std::size_t i, const Self& agent) {
      const auto station = std::ranges::lower_bound(state_.stations, batch_.rows[i], {}, &Station::follower);
      if (station == state_.stations.end() || station->follower != batch_.rows[i]) return Steering{};
      return follow_leader(agent, agents_.body(station->leader), *station, rule);
    });
  }

  void apply(const FollowPath& rule) {
    const Path& path = state_.paths[rule.path.index];
    const Target companions{.is = Target::Is::kKind, .kind = {.index = rule.wait_for.index}};
    each([&](std::size_t i, const Self& agent) {
      PathProgress& progress = record(i).progress;
      const float pace = rule.wait_for.name.empty()
                             ? 1
                             : guiding_pace(agent, sensor_.find(i, companions, {}), path, progress, rule.wait_distance);
      return follow_path(agent, path, state_.arena, rule.tolerance, pace, progress);
    });
  }

  void apply(const FollowField& rule) {
    FieldSamples samples{};
    for (const Reference& field : rule.fields) add_field(state_, field.index, batch_, sensor_, samples);
    const float per_mass = 1 / kind_.definition.mass;
    each([&](std::size_t i, const Self& /*agent*/) {
      const FieldSample& sample = samples[i];
      if (rule.mode == FollowField::Mode::kVelocity) return Steering::velocity(sample.value, sample.urge());
      if (rule.mode == FollowField::Mode::kForce)
        return Steering::acceleration(sample.value * per_mass, sample.urge() * per_mass);
      add_drift(agents_, batch_.rows[i], sample.value * (weight_ * per_mass * limits_.dt_s));
      return Steering{};
    });
  }

  void commit() {
    blender_.conclude(batch_);
    for (std::size_t i = 0; i < batch_.size(); ++i) {
      Vec2 velocity = blender_.next_velocity(i);
      if (deferred_avoidance_ != nullptr) velocity = deflect(i, velocity);
      agents_.next.set_velocity(batch_.rows[i], velocity);
      agents_.next.set_heading(batch_.rows[i], blender_.heading(i));
      if (notes_ != nullptr) notes_->desired_velocity = blender_.intent(i, {batch_.vx[i], batch_.vy[i]}).velocity;
      if (kind_.definition.avoidance)
        state_.crowd.bodies[batch_.rows[i]].intent = blender_.intent(i, {batch_.vx[i], batch_.vy[i]});
    }
  }

  /// A kinematic agent looks along the velocity that it is about to take. Along its last one it would find the way
  /// clear on every other tick, and zigzag.
  [[nodiscard]] Vec2 deflect(std::size_t i, Vec2 velocity) const {
    Self agent{batch_.body(i), conduct_.limits};
    agent.velocity = velocity;
    const Steering turn = avoid_obstacles(agent, state_.arena, *deferred_avoidance_, run_of(i));
    if (turn.asks == Steering::Asks::kNothing) return velocity;
    if (notes_ != nullptr) notes_->answers[deferred_index_] = {turn.asks, turn.value, turn.aim, turn.value - velocity};
    return turn.value;
  }

  State& state_;
  std::vector<Event>& events_;
  SteeringNotes* notes_;  ///< Only for a batch of one.
  Agents& agents_;
  const Kind& kind_;
  const Conduct& conduct_;
  Batch batch_;
  Sensor sensor_;
  Blender blender_;
  const AvoidObstacles* deferred_avoidance_ = nullptr;
  std::size_t deferred_index_ = 0;

  // Of the behaviour that is being applied.
  std::size_t index_ = 0;
  float weight_ = 1;
  Limits limits_;
};

}  // namespace

void steer(State& state) {
  state.job_events.resize(state.jobs.size());
  state.execution.for_each(state.jobs.size(),
                           [&](std::size_t i) { BatchSteering(state, state.jobs[i], state.job_events[i]).run(); });
  state.collect_job_events();
}

SteeringNotes steer_alone(State& state, Row row) {
  const Tag& tag = state.agents.tags[row];
  SteeringNotes notes{.answers = std::vector<SteeringNotes::Answer>(state.conduct_of(row).behaviors.size())};
  std::vector<Event> untold;
  BatchSteering(state, {tag.kind, tag.state, {&row, 1}}, untold, &notes).run();
  return notes;
}

}  // namespace drover
