#include "server/control/answers.h"

#include <cmath>
#include <map>

#include "common/geometry/trigonometry.h"
#include "server/control/translate.h"
#include "server/sim/commands/edits.h"
#include "server/sim/definition/names.h"
#include "server/sim/definition/writer.h"

namespace drover {
namespace {

void write_agent(const KindDefinition& kind, const AgentInfo& agent, v1::Agent& out) {
  const Body& body = agent.body;
  out.set_id(body.id);
  out.set_kind(kind.name);
  to_wire(body.position, *out.mutable_position());
  to_wire(body.velocity, *out.mutable_velocity());
  out.set_heading(angle_of(body.heading));
  out.set_detail(std::string(name_of(agent.detail)));
  out.set_team(agent.allegiance.team);
  out.set_owner(agent.allegiance.owner);
  if (agent.goal) to_wire(*agent.goal, *out.mutable_goal());
  out.set_target(agent.target);
  out.set_speed_scale(agent.speed_scale);
  out.set_trouble(std::string(name_of(agent.trouble)));
  if (!kind.states.empty()) out.set_state(kind.states[agent.state].name);
  for (std::size_t i = 0; i < kind.values.size(); ++i) (*out.mutable_values())[kind.values[i].name] = agent.values[i];
}

/// Copies of agents, with all that is needed to write them after the world has moved on.
class AgentCopies {
 public:
  void add(const World& world, const AgentInfo& agent) {
    kinds_.try_emplace(agent.kind, world.kind(agent.kind));
    agents_.push_back(agent);
    values_.insert(values_.end(), agent.values.begin(), agent.values.end());
  }

  void write(v1::FoundAgents& out) const {
    std::span<const float> values = values_;
    for (AgentInfo agent : agents_) {
      agent.values = values.first(agent.values.size());
      values = values.subspan(agent.values.size());
      write_agent(kinds_.at(agent.kind), agent, *out.add_agents());
    }
  }

 private:
  std::map<KindId, KindDefinition> kinds_;
  std::vector<AgentInfo> agents_;  ///< Only the sizes of their `values` may be used.
  std::vector<float> values_;
};

void write_marks(std::span<const Mark> marks, google::protobuf::RepeatedPtrField<v1::Mark>& out) {
  for (const Mark& mark : marks) {
    v1::Mark& wire = *out.Add();
    wire.set_name(std::string(mark.name));
    wire.set_radius(mark.radius);
    for (const Vec2 point : mark.points) to_wire(point, *wire.add_points());
  }
}

void write_decisions(const Decisions& decisions, const std::string& state, v1::Decisions& out) {
  out.set_seconds_in_state(decisions.seconds_in_state);
  out.set_seconds_held(decisions.seconds_held);
  for (const PastStateChange& change : decisions.history) {
    v1::PastStateChange& wire = *out.add_history();
    wire.set_tick(change.tick);
    wire.set_from(change.from);
    wire.set_to(change.to);
    wire.set_cause(change.cause);
  }
  for (const PendingTransition& transition : decisions.transitions) {
    v1::PendingTransition& wire = *out.add_transitions();
    if (transition.of_state) wire.set_state(state);
    wire.set_index(static_cast<std::uint32_t>(transition.index));
    wire.set_summary(transition.summary);
    wire.set_to(transition.to);
    wire.set_status(transition.status);
    wire.set_progress(transition.progress);
  }
}

void write_view(const Sight& sight, const World& world, v1::FieldOfView& out) {
  out.set_radius(std::min(sight.radius, length(world.arena().size())));
  out.set_angle(to_radians(sight.angle_deg));
}

template <typename Question>
Box box_of(const Question& question, const World& world, const std::string& name) {
  if (!question.has_min() && !question.has_max()) return {{}, world.arena().size()};
  const Box box{from_wire(question.min()), from_wire(question.max())};
  require(is_finite(box.min), key_in(name, "min"), "must be finite");
  require(is_finite(box.max) && box.size().x >= 0 && box.size().y >= 0, key_in(name, "max"),
          "must be finite, and no less than min");
  return box;
}

template <typename Question>
std::vector<Vec2> lattice_of(const Question& question, const World& world, const std::string& name) {
  constexpr float kMaxSamples = 4096;
  const float spacing = question.spacing();
  const std::string key = key_in(name, "spacing");
  require(spacing >= 0.01F && spacing <= kMaxWorldSide, key, "must be from 0.01 to 4096 m");
  const Box asked = box_of(question, world, name);
  const Box inside{{}, world.arena().size()};
  const Box box{inside.clamp(asked.min) / spacing, inside.clamp(asked.max) / spacing};
  const Vec2 first{std::ceil(box.min.x), std::ceil(box.min.y)};
  const Vec2 count = Vec2{std::floor(box.max.x) + 1, std::floor(box.max.y) + 1} - first;
  require(count.x * count.y <= kMaxSamples, key, "gives more than the limit of 4096 samples; widen it");
  std::vector<Vec2> points;
  for (int y = 0; y < static_cast<int>(count.y); ++y) {
    for (int x = 0; x < static_cast<int>(count.x); ++x)
      points.push_back((first + Vec2{static_cast<float>(x), static_cast<float>(y)}) * spacing);
  }
  return points;
}

void write_samples(std::span<const Vec2> points, std::span<const Vec2> values, v1::Samples& out) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (values[i] == Vec2{}) continue;
    out.add_x(points[i].x);
    out.add_y(points[i].y);
    out.add_dx(values[i].x);
    out.add_dy(values[i].y);
  }
}

}  // namespace

AnswerWriter<v1::FoundAgents> answer(const v1::FindAgents& question, const World& world) {
  constexpr std::uint32_t kUsualLimit = 1000;
  const Vec2 center = from_wire(question.center());
  const bool round = question.has_center() || question.radius() != 0;
  require(question.limit() <= 20'000, "find_agents.limit", "must be at most 20000");
  require(!round || (question.has_center() && is_finite(center)), "find_agents.center",
          "must be a finite point, with radius");
  require(!round || question.radius() > 0, "find_agents.radius", "must be more than 0, with center");
  const Box box = box_of(question, world, "find_agents");
  const bool any_kind = question.kind().empty();
  const KindId kind = any_kind ? 0 : world.kind_named(question.kind(), "find_agents.kind");

  const std::uint32_t limit = question.limit() != 0 ? question.limit() : kUsualLimit;
  std::uint32_t total = 0;
  AgentCopies found;
  world.for_each_agent([&](const AgentInfo& agent) {
    const Vec2 position = agent.body.position;
    if (!box.contains(position) || (round && distance(center, position) > question.radius()) ||
        (!any_kind && agent.kind != kind) || (question.in_trouble() && agent.trouble == Trouble::kNone))
      return;
    ++total;
    if (total <= limit) found.add(world, agent);
  });
  return [total, agents = std::move(found)](v1::FoundAgents& out) {
    out.set_total(total);
    agents.write(out);
  };
}

void answer(const v1::Explain& question, World& world, v1::Explanation& out) {
  const AgentInfo agent = world.living_agent(question.agent(), "explain.agent");
  write_agent(world.kind(agent.kind), agent, *out.mutable_agent());
  const Explanation explanation = world.explain(question.agent()).value_or(Explanation{});
  for (const BehaviorPart& part : explanation.behaviors) {
    v1::BehaviorPart& wire = *out.add_behaviors();
    wire.set_type(std::string(part.type));
    if (part.of_state) wire.set_state(out.agent().state());
    wire.set_index(static_cast<std::uint32_t>(part.index));
    to_wire(part.force, *wire.mutable_force());
    if (part.desired_velocity) to_wire(*part.desired_velocity, *wire.mutable_desired_velocity());
    if (part.sight) write_view(*part.sight, world, *wire.mutable_view());
    wire.mutable_seen()->Assign(part.seen.begin(), part.seen.end());
    write_marks(part.marks, *wire.mutable_marks());
  }
  to_wire(explanation.desired_velocity, *out.mutable_desired_velocity());
  to_wire(explanation.wanted_force, *out.mutable_wanted_force());
  to_wire(explanation.force, *out.mutable_force());
  to_wire(explanation.next_velocity, *out.mutable_next_velocity());
  for (const Constraint& constraint : explanation.constraints) {
    v1::Constraint& wire = *out.add_constraints();
    to_wire(constraint.normal, *wire.mutable_normal());
    wire.set_offset(constraint.offset);
    wire.set_agent(constraint.agent);
  }
  write_marks(explanation.marks, *out.mutable_marks());
  if (explanation.sight) write_view(*explanation.sight, world, *out.mutable_view());
  if (explanation.decisions) write_decisions(*explanation.decisions, out.agent().state(), *out.mutable_decisions());
}

void answer(const v1::DescribeObstacle& question, const World& world, v1::ObstacleDescription& out) {
  require(question.id() != 0, "describe_obstacle", "needs id");
  const std::size_t index = index_of({.id = question.id()}, world.definition(), "describe_obstacle");
  ObstacleDefinition obstacle = world.definition().obstacles[index];
  obstacle.open = world.is_open(index);
  google::protobuf::Value settings;
  to_wire(to_data(obstacle), settings);
  out.mutable_settings()->Swap(settings.mutable_struct_value());
  to_wire(world.shape_of_obstacle(index), *out.mutable_shape());
}

void answer(const v1::SampleField& question, World& world, v1::Samples& out) {
  const std::vector<FieldDefinition>& defined = world.definition().fields;
  std::set<std::uint32_t> chosen;
  for (const std::string& name : question.fields())
    chosen.insert(index_named(defined, name, "field", "sample_field.fields"));
  for (std::uint32_t i = 0; i < defined.size() && question.fields().empty(); ++i) chosen.insert(i);
  const std::vector<Vec2> points = lattice_of(question, world, "sample_field");
  if (!chosen.empty())
    write_samples(points, world.sample_fields(std::vector(chosen.begin(), chosen.end()), points), out);
}

void answer(const v1::SampleFlow& question, const World& world, v1::Samples& out) {
  const std::vector<Vec2> points = lattice_of(question, world, "sample_flow");
  write_samples(points, world.sample_flow(question.agent(), points), out);
}

}  // namespace drover
