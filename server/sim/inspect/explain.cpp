#include "server/sim/inspect/explain.h"

#include "server/sim/inspect/decisions.h"
#include "server/sim/inspect/dry_run.h"
#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/steering_model.h"

namespace drover {
namespace {

/// `velocity` is the agent's own, without its drift.
void add_behaviors(const WorldView& world, const Planner& planner, Row row, const SteeringLog& log, Vec2 velocity,
                   Explanation& explanation) {
  const StateProgram& program = world.program_of(row);
  const float mass = world.kind_of(row).definition.mass;
  const auto asked = [](const SteeringLog::Answer& answer) { return answer.request != Steering::Request::kNothing; };
  // A kinematic agent's parts are velocities, which replace its current velocity. Each part cancels an equal share of
  // that.
  const Vec2 share =
      velocity / static_cast<float>(std::max<std::ptrdiff_t>(std::ranges::count_if(log.answers, asked), 1));
  for (std::size_t i = 0; i < program.behaviors.size(); ++i) {
    const Behavior& behavior = program.behaviors[i];
    if (!behavior.acts()) continue;
    const SteeringLog::Answer& answer = log.answers[i];
    const bool of_state = i < program.own_behaviors;
    BehaviorPart part{.type = behavior.type(), .of_state = of_state, .index = of_state ? i : i - program.own_behaviors};
    if (asked(answer))
      part.force =
          (program.limits.kinematic ? (answer.part - share) / program.limits_at(world.agents.tags[row].detail()).dt_s
                                    : answer.part) *
          mass;
    if (asked(answer) && answer.request != Steering::Request::kAcceleration) part.desired_velocity = answer.value;
    Annotator annotator(world, planner, row, answer.aim, part);
    steering_model(behavior).explain(annotator);
    explanation.wanted_force += part.force;
    explanation.behaviors.push_back(std::move(part));
  }
}

void add_blackboard(const WorldView& world, Row row, Explanation& explanation) {
  if (!world.kind_of(row).needs_blackboard) return;
  const Blackboard& blackboard = world.components.blackboards[world.slot_of(row)];
  explanation.marks.push_back({"home", {blackboard.home}});
  if (blackboard.last_seen) explanation.marks.push_back({"last seen", {*blackboard.last_seen}});
  for (const Transition& transition : world.program_of(row).transitions) {
    if (const Targeted* watch = watch_of(transition)) explanation.sight = watch->sight;
  }
}

}  // namespace

std::optional<Explanation> explain(WorldState& state, AgentId id) {
  DryRun dry_run(state);
  const WorldView world = state.view();
  const std::optional<Row> found = world.agents.find(id);
  if (!found) return std::nullopt;
  const Row row = *found;
  const Vec2 velocity = world.agents.now.velocity(row) - world.components.motions[world.slot_of(row)].drift;
  const Detail detail = world.agents.tags[row].detail();
  Explanation explanation{.desired_velocity = velocity, .next_velocity = velocity};
  if (world.kind_of(row).has_states()) explanation.decisions = explain_decisions(state, row);
  if (world.agents.tags[row].kind == kPlayerKind || detail == Detail::kAsleep) return explanation;

  const Kind& kind = world.kind_of(row);
  const Kinematics& next = state.scratch.next;
  const SteeringLog log = dry_run.steer(row);
  explanation.desired_velocity = log.desired_velocity;
  add_behaviors(world, state.lasting.planner, row, log, velocity, explanation);
  add_blackboard(world, row, explanation);
  explanation.force = kind.limits.kinematic
                          ? (next.velocity(row) - velocity) * (kind.definition.mass / kind.limits_at(detail).dt_s)
                          : truncate(explanation.wanted_force, kind.definition.max_force);
  if (kind.definition.avoidance) explanation.constraints = dry_run.avoid(row);
  explanation.next_velocity = next.velocity(row);
  return explanation;
}

}  // namespace drover
