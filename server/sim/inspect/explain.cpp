#include "server/sim/inspect/explain.h"

#include "server/sim/systems/avoidance/avoidance.h"
#include "server/sim/systems/steering/fields.h"
#include "server/sim/systems/steering/steer.h"

namespace drover {
namespace {

/// The start of a tick, for as long as this lives. The order of the rows sways the rounding of later sums, so even that
/// is restored: being looked at must not change a world.
class Rehearsal {
 public:
  explicit Rehearsal(State& state) : state_(state), agents_(state.agents), navigators_(state.navigators.size()) {
    state.navigators.resize(state.agents.slots());
    sort_by_cell(state);
    assign_stations(state);
    observe_crowd(state);
  }
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;

  ~Rehearsal() {
    for (auto& [slot, navigator] : touched_) state_.navigators[slot] = std::move(navigator);
    state_.navigators.resize(navigators_);
    state_.agents = std::move(agents_);
  }

  SteeringNotes steer(Row row) {
    touched_.try_emplace(state_.agents.tags[row].slot, state_.navigator(row));
    return steer_alone(state_, row);
  }

 private:
  State& state_;
  Agents agents_;
  std::size_t navigators_;
  std::map<Slot, Navigator> touched_;
};

/// What a behaviour calls the point that it steers by.
std::string_view name_of_aim(std::string_view type) {
  static const std::map<std::string_view, std::string_view> kNames{
      {Pursue::kType, "predicted point"}, {Evade::kType, "predicted point"}, {Wander::kType, "wander point"},
      {Hide::kType, "hiding place"},      {Interpose::kType, "between"},     {FollowLeader::kType, "slot"},
      {FollowPath::kType, "path target"}};
  const auto found = kNames.find(type);
  return found != kNames.end() ? found->second : "";
}

/// Adds to a behaviour's part what it looked at.
class Annotator {
 public:
  Annotator(const State& state, Row row, BehaviorPart& part)
      : state_(state), row_(row), self_(state.agents.body(row)), part_(part) {}

  template <typename Rule>
  void operator()(const Rule& rule) {
    if constexpr (std::is_base_of_v<Targeted, Rule>) note_target(rule.target, rule.sight);
    if constexpr (std::is_same_v<Rule, Interpose>) note_target(rule.other, rule.sight);
    if constexpr (std::is_same_v<Rule, Navigate>) note_way();
    if constexpr (std::is_base_of_v<Neighborly, Rule>) {
      const Vec2 center = note_neighbors(rule, std::is_same_v<Rule, Separation>);
      if (std::is_same_v<Rule, Cohesion> && !part_.seen.empty()) part_.marks.push_back({"flock centre", {center}});
    }
  }

  void operator()(const Wander& rule) {
    part_.marks.push_back(
        {"wander circle", {self_.position + self_.heading * rule.circle_distance}, rule.circle_radius});
  }

  void operator()(const FollowLeader& /*rule*/) {
    if (const AgentId leader = state_.agents.record(row_).leader; leader != kNoAgent) part_.seen.push_back(leader);
  }

  void operator()(const FollowPath& rule) {
    const Path& path = state_.paths[rule.path.index];
    const PathProgress& progress = state_.agents.record(row_).progress;
    Mark& line = part_.marks.emplace_back(Mark{"path", path.points()});
    if (path.loops()) line.points.push_back(path.segments().front().from);
    part_.marks.push_back({"projection", {path.segments()[progress.segment].at(progress.along)}});
  }

 private:
  void note_target(const Target& target, const Sight& sight) {
    part_.sight = sight;
    const std::optional<Body> found = find_target(state_, row_, self_, target, ViewCone::of(sight),
                                                  part_.seen.empty() ? kNoAgent : part_.seen.front());
    if (!found) return;
    if (found->id != kNoAgent) part_.seen.push_back(found->id);
    part_.marks.push_back({"target", {found->position}});
  }

  /// Returns their mean position.
  Vec2 note_neighbors(const Neighborly& rule, bool all_by_default) {
    constexpr std::size_t kMaxListed = 256;
    const Agents& agents = state_.agents;
    const ViewCone cone = ViewCone::of(rule.sight);
    part_.sight = rule.sight;
    Vec2 sum;
    float count = 0;
    state_.grid.for_each_run(cone.bounds(self_.position, self_.heading), [&](PointGrid::Run run) {
      for (Row row = run.begin; row < run.end; ++row) {
        const KindId kind = agents.tags[row].kind;
        const bool heeded = rule.of.empty() ? all_by_default || kind == agents.tags[row_].kind
                                            : std::ranges::count(rule.of, kind, &Reference::index) > 0;
        const Vec2 offset = agents.now.position(row) - self_.position;
        if (row == row_ || !heeded || !cone.sees(self_.heading, offset)) continue;
        sum += offset;
        ++count;
        if (part_.seen.size() < kMaxListed) part_.seen.push_back(agents.tags[row].id);
      }
    });
    return self_.position + sum / std::max(count, 1.F);
  }

  void note_way() {
    constexpr std::size_t kMaxPoints = 512;
    const Navigator& navigator = state_.navigator(row_);
    if (navigator.direct || !navigator.has_waypoint) return;
    part_.marks.push_back({"waypoint", {navigator.waypoint}});
    const NavGrid& grid = state_.planner.grid_of(state_.agents.tags[row_].kind);
    std::vector<Vec2> way{self_.position};
    if (const FlowField* field =
            navigator.plan == Navigator::Plan::kField ? state_.planner.field(navigator.field) : nullptr) {
      for (Node node = grid.node_at(navigator.waypoint); way.size() < kMaxPoints;) {
        way.push_back(grid.position(node));
        const Flow flow = field->get(node);
        if (!flow.is_known() || flow.is_end()) break;
        node = grid.step(node, flow.direction());
      }
    }
    for (std::size_t i = navigator.progress; i < navigator.route.size() && way.size() < kMaxPoints; ++i)
      way.push_back(grid.position(navigator.route[i]));
    part_.marks.push_back({"route", std::move(way)});
  }

  const State& state_;
  Row row_;
  Body self_;
  BehaviorPart& part_;
};

void add_parts(const State& state, Row row, const SteeringNotes& notes, Vec2 velocity, Explanation& explanation) {
  const Conduct& conduct = state.conduct_of(row);
  const float mass = state.kind_of(row).definition.mass;
  const auto asked = [](const SteeringNotes::Answer& answer) { return answer.asks != Steering::Asks::kNothing; };
  // A kinematic agent's parts are velocities, which replace the one that it has. Each takes an equal share of that.
  const Vec2 share =
      velocity / static_cast<float>(std::max<std::ptrdiff_t>(std::ranges::count_if(notes.answers, asked), 1));
  for (std::size_t i = 0; i < conduct.behaviors.size(); ++i) {
    const Behavior& behavior = conduct.behaviors[i];
    if (!behavior.acts()) continue;
    const SteeringNotes::Answer& answer = notes.answers[i];
    const bool of_state = i < conduct.own_behaviors;
    BehaviorPart part{
        .type = type_name(behavior.rule), .of_state = of_state, .index = of_state ? i : i - conduct.own_behaviors};
    if (asked(answer))
      part.force = (conduct.limits.kinematic ? (answer.part - share) / conduct.limits.dt_s : answer.part) * mass;
    if (asked(answer) && answer.asks != Steering::Asks::kAcceleration) part.desired_velocity = answer.value;
    std::visit(Annotator(state, row, part), behavior.rule);
    if (answer.aim && !name_of_aim(part.type).empty()) part.marks.push_back({name_of_aim(part.type), {*answer.aim}});
    explanation.wanted_force += part.force;
    explanation.behaviors.push_back(std::move(part));
  }
}

void add_mind(const State& state, Row row, Explanation& explanation) {
  if (!state.kind_of(row).needs_mind) return;
  const Mind& mind = state.mind(row);
  explanation.marks.push_back({"home", {mind.home}});
  if (mind.has_seen) explanation.marks.push_back({"last seen", {mind.last_seen}});
  for (const Transition& transition : state.conduct_of(row).transitions) {
    if (const auto* sees = std::get_if<Sees>(&transition.rule)) explanation.sight = sees->sight;
    if (const auto* loses = std::get_if<Loses>(&transition.rule)) explanation.sight = loses->sight;
  }
}

}  // namespace

std::optional<Explanation> explain(State& state, AgentId id) {
  Rehearsal rehearsal(state);
  const std::optional<Row> found = state.agents.find(id);
  if (!found) return std::nullopt;
  const Row row = *found;
  const Agents& agents = state.agents;
  const Vec2 velocity = agents.now.velocity(row) - agents.record(row).drift;
  if (agents.tags[row].kind == kPlayerKind) return Explanation{.desired_velocity = velocity, .next_velocity = velocity};

  const Kind& kind = state.kind_of(row);
  const SteeringNotes notes = rehearsal.steer(row);
  Explanation explanation{.desired_velocity = notes.desired_velocity};
  add_parts(state, row, notes, velocity, explanation);
  add_mind(state, row, explanation);
  explanation.force = kind.limits.kinematic
                          ? (agents.next.velocity(row) - velocity) * (kind.definition.mass / kind.limits.dt_s)
                          : truncate(explanation.wanted_force, kind.definition.max_force);
  if (kind.definition.avoidance) {
    explanation.constraints = avoid_alone(state, row, [&](Row other) {
      if (state.kind_of(other).definition.avoidance) rehearsal.steer(other);
    });
  }
  explanation.next_velocity = agents.next.velocity(row);
  return explanation;
}

std::vector<Vec2> sample_fields(State& state, std::span<const std::uint32_t> fields, std::span<const Vec2> points) {
  const Rehearsal rehearsal(state);
  std::vector<Vec2> values;
  while (values.size() < points.size()) {
    const Batch batch(points.subspan(values.size(), std::min(kBatchSize, points.size() - values.size())));
    Sensor sensor(state, std::nullopt, batch);
    FieldSamples samples{};
    for (const std::uint32_t field : fields) add_field(state, field, batch, sensor, samples);
    for (const FieldSample& sample : std::span(samples).first(batch.size())) values.push_back(sample.value);
  }
  return values;
}

std::vector<Vec2> sample_flow(const State& state, AgentId id, std::span<const Vec2> points) {
  std::uint32_t chosen = state.planner.busiest_field();
  if (const std::optional<Row> row = state.agents.find(id);
      row && state.agents.tags[*row].slot < state.navigators.size()) {
    if (state.navigator(*row).plan == Navigator::Plan::kField) chosen = state.navigator(*row).field;
  }
  std::vector<Vec2> directions(points.size());
  const FlowField* field = state.planner.field(chosen);
  if (field == nullptr) return directions;
  const NavGrid& grid = state.planner.grid_of_field(chosen);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Node node = grid.node_at(points[i]);
    const Flow flow = field->get(node);
    if (grid.covers(points[i]) && flow.is_known() && !flow.is_end())
      directions[i] = normalize(grid.position(grid.step(node, flow.direction())) - grid.position(node));
  }
  return directions;
}

}  // namespace drover
