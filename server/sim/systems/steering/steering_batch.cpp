#include "server/sim/systems/steering/steering_batch.h"

#include "server/sim/systems/navigation/navigate.h"
#include "server/sim/systems/steering/steering_model.h"
#include "server/sim/systems/steering/stuck.h"

namespace drover {

SteeringBatch::SteeringBatch(const SteeringInput& input, const SteeringOutput& output, const Job& job,
                             std::vector<Event>& events, SteeringLog* log)
    : input_(input),
      output_(output),
      events_(events),
      log_(log),
      kind_(input.world.tables.kinds[job.kind]),
      program_(kind_.programs[job.state]),
      own_limits_(input.world.limits_of(job)),
      batch_(input.world.agents, input.world.components.motions, job.rows),
      sensor_(input.world, job.kind, batch_),
      blender_(kind_.definition, own_limits_, kind_.definition.avoidance || log != nullptr) {}

void SteeringBatch::run() {
  if (program_.hunts) {
    for (std::size_t i = 0; i < batch_.size(); ++i) output_.components.relations[slot(i)].hunting = kNoAgent;
  }
  for (index_ = 0; index_ < program_.behaviors.size(); ++index_) {
    const Behavior& behavior = program_.behaviors[index_];
    if (!behavior.acts()) continue;
    weight_ = behavior.weight;
    limits_ = own_limits_;
    if (!limits_.kinematic) limits_.lag_s = std::max(limits_.lag_s / weight_, limits_.dt_s);
    steering_model(behavior).steer(*this);
  }
  if (resting_.any()) brake_resting_agents();
  write_output();
  if (program_.has_destination && is_time_to_check_progress(world(), kind_, own_limits_)) report_stuck();
}

float SteeringBatch::distance_to_stop(std::size_t i) const {
  for (const Behavior& behavior : program_.behaviors) {
    if (!behavior.acts()) continue;
    if (const std::optional<float> metres = steering_model(behavior).distance_to_stop(world(), row(i))) return *metres;
  }
  return kUnlimited;
}

std::optional<Steering> SteeringBatch::detour(std::size_t i, const Self& self, const Steering& straight) {
  if (program_.detouring != index_ || !world().arena.has_walls()) return std::nullopt;
  return follow_detour({world(), input_.planner, row(i), self}, straight, output_.components.navigators[slot(i)]);
}

void SteeringBatch::brake_resting_agents() {
  const Steering stop = Steering::settling({});
  for (std::size_t i = 0; i < batch_.size(); ++i) {
    if (!resting_[i] || blender_.is_asked_for_velocity(i)) continue;
    const Vec2 part = blender_.add(i, {batch_.vx[i], batch_.vy[i]}, stop, 1);
    if (log_ != nullptr) log_->answers[resting_index_] = {stop.request, stop.value, std::nullopt, part};
  }
}

void SteeringBatch::write_output() {
  blender_.conclude(batch_);
  for (std::size_t i = 0; i < batch_.size(); ++i) {
    output_.next.set_velocity(row(i), blender_.next_velocity(i));
    output_.next.set_heading(row(i), blender_.heading(i));
  }
  if (!override_ && log_ == nullptr && !kind_.definition.avoidance) return;
  for (std::size_t i = 0; i < batch_.size(); ++i) {
    if (override_) output_.next.set_velocity(row(i), overridden(i, blender_.next_velocity(i)));
    if (log_ != nullptr) log_->desired_velocity = blender_.intent(i, {batch_.vx[i], batch_.vy[i]}).velocity;
    if (kind_.definition.avoidance) output_.crowd[row(i)].intent = blender_.intent(i, {batch_.vx[i], batch_.vy[i]});
  }
}

Vec2 SteeringBatch::overridden(std::size_t i, Vec2 velocity) const {
  Self agent{batch_.body(i), own_limits_};
  agent.velocity = velocity;
  const Steering turn = override_(i, agent);
  if (turn.request == Steering::Request::kNothing) return velocity;
  if (log_ != nullptr)
    log_->answers[override_index_] = {turn.request, turn.value, turn.aim_if_any(), turn.value - velocity};
  return turn.value;
}

void SteeringBatch::report_stuck() {
  Components& components = output_.components;
  for (std::size_t i = 0; i < batch_.size(); ++i) {
    const float desired_speed = components.is_settled(slot(i)) ? 0 : blender_.desired_speed(i);
    const bool became_stuck = check_progress(batch_.position(i), desired_speed, own_limits_,
                                             kind_.definition.stuck_time_s, components.stuck_checks[slot(i)]);
    if (became_stuck) events_.emplace_back(Stuck{batch_.id[i], batch_.position(i)});
  }
}

}  // namespace drover
