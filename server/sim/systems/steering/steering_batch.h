// What a behaviour's `steer` works with: a batch of agents of one kind in one state.
//
// The system hands the batch to each behaviour in turn. A behaviour calls one of the `blend` functions with a rule for
// a single agent, and the batch runs that rule over all its agents. So a kind pays nothing for the behaviours that it
// lacks, and no choice of behaviour is made for each agent.
#pragma once

#include <bitset>
#include <functional>

#include "server/sim/core/event.h"
#include "server/sim/spatial/targets.h"
#include "server/sim/systems/navigation/planner.h"
#include "server/sim/systems/steering/blend.h"
#include "server/sim/systems/steering/formation_slots.h"
#include "server/sim/systems/steering/sensor.h"

namespace drover {

/// What steering reads.
struct SteeringInput {
  const WorldView& world;
  const Planner& planner;
  std::span<const FormationSlot> formation_slots;
};

/// What steering writes. Batches run in parallel, so each may write only the entries of its own agents.
struct SteeringOutput {
  std::span<Tag> tags;  ///< Only their flags.
  Components& components;
  Kinematics& next;                ///< The chosen velocity, and the requested heading or zero.
  std::span<AvoidanceBody> crowd;  ///< The intents of the agents that have avoidance.
};

/// What each of one agent's behaviours answered, in the order of the agent's program.
struct SteeringLog {
  struct Answer {
    Steering::Request request = Steering::Request::kNothing;
    Vec2 value;
    std::optional<Vec2> aim;
    Vec2 part;  ///< What the blender added for this behaviour.
  };

  std::vector<Answer> answers;
  Vec2 desired_velocity;
};

class SteeringBatch {
 public:
  /// A `log` may be given only for a job of one agent.
  SteeringBatch(const SteeringInput& input, const SteeringOutput& output, const Job& job, std::vector<Event>& events,
                SteeringLog* log = nullptr);

  /// Runs every behaviour that acts, and writes the results to the output.
  void run();

  // The rest is for behaviours. `i` is an agent's index in the batch.

  [[nodiscard]] const WorldView& world() const { return input_.world; }
  [[nodiscard]] const SteeringInput& input() const { return input_; }
  [[nodiscard]] const SteeringOutput& output() const { return output_; }
  [[nodiscard]] std::vector<Event>& events() { return events_; }
  [[nodiscard]] const Kind& kind() const { return kind_; }
  [[nodiscard]] const Batch& agents() const { return batch_; }
  [[nodiscard]] Row row(std::size_t i) const { return batch_.rows[i]; }
  [[nodiscard]] Slot slot(std::size_t i) const { return world().slot_of(row(i)); }
  [[nodiscard]] NeighborSensor& sensor() { return sensor_; }

  /// The weight of the behaviour that is running.
  [[nodiscard]] float weight() const { return weight_; }
  /// The agents' limits. A heavier behaviour corrects an error sooner, so `lag_s` is divided by the weight.
  [[nodiscard]] const Limits& limits() const { return limits_; }
  /// Undoes that division for the behaviour that is running.
  void use_unweighted_lag() { limits_ = own_limits_; }

  /// The target of agent `i`, if that target is within the cone.
  [[nodiscard]] std::optional<Body> find(std::size_t i, const Target& target, const ViewCone& cone,
                                         AgentId except = kNoAgent) const {
    return find_target(world(), row(i), batch_.body(i), target, cone, except);
  }

  /// Runs the pass over the neighbours that `rule` needs. Taking the rule proves that the behaviour has declared a sum.
  const NeighborSums& sense(const NeighborRule& /*rule*/) { return sensor_.sense(program_.query_of(index_)); }

  /// How far agent `i` will go before one of its behaviours stops or turns it.
  [[nodiscard]] float distance_to_stop(std::size_t i) const;

  /// For a behaviour whose traits say that it detours, and whose answer `straight` has an aim: the answer to give in
  /// its place while a wall is between agent `i` and that aim.
  std::optional<Steering> detour(std::size_t i, const Self& self, const Steering& straight);

  /// Ends agent `i`'s detour, if it is on one and `is_pointless(the detour's end)`.
  template <typename Test>
  void drop_detour_if(std::size_t i, const Test& is_pointless) {
    if (program_.detouring != index_) return;
    Navigator& navigator = output_.components.navigators[slot(i)];
    if (navigator.detouring && is_pointless(navigator.destination)) navigator = {};
  }

  /// The answer of a behaviour that has nowhere to take agent `i`. The agent brakes to a stop, unless another behaviour
  /// asks it for a velocity.
  Steering rest(std::size_t i) {
    resting_.set(i);
    resting_index_ = index_;
    return {};
  }

  /// Blends in `steer(i, self)` for each agent.
  template <typename Steer>
  [[gnu::flatten]] void blend(const Steer& steer) {
    for (std::size_t i = 0; i < batch_.size(); ++i) {
      const Self agent = self(i);
      const Steering steering = steer(i, agent);
      const Vec2 part = blender_.add(i, agent.velocity, steering, weight_);
      if (log_ != nullptr) [[unlikely]]
        log_->answers[index_] = {steering.request, steering.value, steering.aim_if_any(), part};
    }
  }

  /// The same for a rule that always makes the same sort of request, and has no branch. `steer(i, self)` gives a
  /// `LaneSteering`. Where the blend is a plain sum, it runs in lanes, and gives the same bits.
  template <Steering::Request Request, typename Steer>
  [[gnu::flatten]] void blend_in_lanes(const Steer& steer) {
    if (blender_.is_plain_sum()) {
      blender_.add_all<Request>(batch_, weight_, [&steer, &batch = batch_, limits = limits_](std::size_t i) {
        return steer(i, Self{batch.body(i), limits});
      });
      return;
    }
    blend([&](std::size_t i, const Self& agent) {
      const LaneSteering answer = steer(i, agent);
      return answer.asks ? Steering{Request, answer.value}.aimed_at(answer.aim) : Steering{};
    });
  }

  /// Blends in `with(i, self, target)` for each agent that sees the rule's target, and `without(i)` for the others.
  template <typename Rule, typename With, typename Without>
  void blend_with_or_without_target(const Rule& rule, const With& with, const Without& without) {
    const ViewCone cone = ViewCone::of(rule.sight);
    blend([&](std::size_t i, const Self& agent) {
      Body target;
      if (!find_target(world(), row(i), agent, rule.target, cone, kNoAgent, target)) return without(i);
      if (Rule::kTraits.destination == Destination::kTarget) note_hunting(i, target.id);
      return with(i, agent, target);
    });
  }

  /// Blends in `steer(self, target)` for each agent that sees the rule's target.
  template <typename Rule, typename Steer>
  void blend_with_target(const Rule& rule, const Steer& steer) {
    blend_with_or_without_target(
        rule, [&](std::size_t /*i*/, const Self& agent, const Body& target) { return steer(agent, target); },
        [](std::size_t /*i*/) { return Steering{}; });
  }

  /// Asks for the heading `turn(self, target)` for each agent that sees the rule's target.
  template <typename Turn>
  void blend_heading(const Targeted& rule, const Turn& turn) {
    const ViewCone cone = ViewCone::of(rule.sight);
    for (std::size_t i = 0; i < batch_.size(); ++i) {
      if (const auto target = find(i, rule.target, cone)) blender_.add_heading(i, turn(self(i), *target), weight_);
    }
  }

  /// In place of blending: after all behaviours have been blended, `steer(i, self)` sees the velocity that the agent is
  /// about to take, and may replace it. Only the last behaviour to call this is heard.
  void override_velocity(std::function<Steering(std::size_t, const Self&)> steer) {
    override_ = std::move(steer);
    override_index_ = index_;
  }

 private:
  [[nodiscard]] Self self(std::size_t i) const { return {batch_.body(i), limits_}; }

  /// An agent hunts the first agent that one of its behaviours goes after.
  void note_hunting(std::size_t i, AgentId target) {
    if (!program_.hunts) return;
    AgentId& hunting = output_.components.relations[slot(i)].hunting;
    if (hunting == kNoAgent) hunting = target;
  }

  void brake_resting_agents();
  void write_output();
  [[nodiscard]] Vec2 overridden(std::size_t i, Vec2 velocity) const;
  void report_stuck();

  SteeringInput input_;
  SteeringOutput output_;
  std::vector<Event>& events_;
  SteeringLog* log_;
  const Kind& kind_;
  const StateProgram& program_;
  Limits own_limits_;
  Batch batch_;
  NeighborSensor sensor_;
  Blender blender_;
  std::function<Steering(std::size_t, const Self&)> override_;
  std::size_t override_index_ = 0;
  std::bitset<kBatchSize> resting_;
  std::size_t resting_index_ = 0;

  // These three describe the behaviour that is running.
  std::size_t index_ = 0;
  float weight_ = 1;
  Limits limits_;
};

}  // namespace drover
