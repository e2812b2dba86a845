#include "server/sim/systems/state_machine/transitions.h"

#include "server/sim/spatial/targets.h"
#include "server/sim/systems/steering/stuck.h"

namespace drover {
namespace {

/// Sight and distance are tested this often, by different agents in each tick.
constexpr float kLookSeconds = 0.1F;
/// While it can see its target, it turns to another only if that is nearer than this share of the distance.
constexpr float kLoyalty = 0.6F;

/// Tests one agent's transitions. It changes only that agent's own mind, so agents can do it in parallel.
class Decider {
 public:
  Decider(State& state, Row row, const Conduct& conduct)
      : state_(state),
        row_(row),
        conduct_(conduct),
        self_(state.agents.body(row)),
        mind_(state.mind(row)),
        looking_((state.tick + self_.id) % ticks(kLookSeconds) == 0) {}

  std::optional<StateId> next_state() {
    const bool may_leave = state_.tick - mind_.entered >= conduct_.least_ticks;
    for (const Transition& transition : conduct_.transitions) {
      // It looks even when it may not leave, so that what it remembers is fresh.
      const bool holds = std::visit([this](const auto& rule) { return test(rule); }, transition.rule);
      if (!holds || !may_leave) continue;
      if (transition.to_index == state_.agents.tags[row_].state) return std::nullopt;  // the kind's own holds it there
      if (std::holds_alternative<Loses>(transition.rule) && !mind_.pinned) attend_to(state_, row_, std::nullopt);
      return transition.to_index;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::uint64_t ticks(float seconds) const {
    return std::max<std::uint64_t>(ticks_in(seconds, conduct_.limits.dt_s), 1);
  }
  [[nodiscard]] Vec2 position_of(Row row) const { return state_.agents.now.position(row); }

  [[nodiscard]] bool can_see(const ViewCone& cone, Vec2 point) const {
    return cone.sees(self_.heading, point - self_.position) && state_.arena.is_open(self_.position, point);
  }

  std::optional<Vec2> sight_of(const Targeted& rule) {
    ViewCone cone = ViewCone::of(rule.sight);
    std::optional<Row> seen = attended_as(state_, row_, rule.target);
    const bool fixed = seen && mind_.pinned;
    if (!seen && rule.target.is != Target::Is::kKind) {
      const std::optional<Vec2> place = place_of(state_, row_, rule.target);
      return place && can_see(cone, *place) ? place : std::nullopt;
    }
    if (seen && !can_see(cone, position_of(*seen))) seen.reset();
    if (!fixed) {
      if (seen) cone.radius = kLoyalty * distance(self_.position, position_of(*seen));
      if (const auto other = state_.kinds[rule.target.kind.index].nearest.find_in_sight(self_, cone, state_.arena))
        seen = other;
      if (seen && !(mind_.pinned && attended_by(state_, row_))) attend_to(state_, row_, seen);
    }
    return seen ? std::optional(position_of(*seen)) : std::nullopt;
  }

  bool look_for(const Targeted& rule) {
    const std::optional<Vec2> place = sight_of(rule);
    if (!place) return false;
    mind_.last_seen = *place;
    mind_.has_seen = true;
    return true;
  }

  [[nodiscard]] bool is_within(const Spaced& rule) const {
    return find_target(state_, row_, self_, rule.target, {.radius = rule.distance}).has_value();
  }

  [[nodiscard]] float value_of(const Compared& rule) const {
    const Values& values = state_.values;
    return rule.of == Compared::Of::kWorld ? values.world[rule.index]
                                           : values.of(state_.agents.tags[row_].slot)[rule.index];
  }

  [[nodiscard]] bool was_told(Navigator::Told what) const {
    return conduct_.navigate && state_.navigator(row_).told == what;
  }

  /// How far its body still is from where a behaviour means to stop. Nothing if the behaviour goes nowhere.
  template <typename Rule>
  [[nodiscard]] std::optional<float> still_to_go(const Rule& rule) const {
    if constexpr (std::is_same_v<Rule, Navigate> || std::is_same_v<Rule, Arrive> || std::is_same_v<Rule, Seek> ||
                  std::is_same_v<Rule, Pursue>) {
      const std::optional<Body> target = find_target(state_, row_, self_, rule.target, ViewCone::of(rule.sight));
      if (!target || !state_.arena.is_open(self_.position, target->position)) return kUnlimited;
      float gap = distance(self_.position, target->position);
      if (const std::optional<Row> other = state_.agents.find(target->id)) gap -= state_.kind_of(*other).limits.radius;
      if constexpr (requires { rule.stop_distance; }) gap -= rule.stop_distance;
      return gap;
    } else if constexpr (std::is_same_v<Rule, FollowPath>) {
      const Path& path = state_.paths[rule.path.index];
      return path.ends_with(state_.agents.record(row_).progress.segment)
                 ? distance(self_.position, path.segments().back().to)
                 : kUnlimited;
    } else {
      return std::nullopt;
    }
  }

  bool test(const Sees& rule) { return looking_ && look_for(rule); }

  bool test(const Loses& rule) {
    if (looking_ && look_for(rule)) mind_.sighted = state_.tick;
    return looking_ && state_.tick - mind_.sighted >= ticks(rule.seconds);
  }

  [[nodiscard]] bool test(const Near& rule) const { return looking_ && is_within(rule); }
  [[nodiscard]] bool test(const Far& rule) const { return looking_ && !is_within(rule); }
  [[nodiscard]] bool test(const Strays& rule) const { return distance(self_.position, mind_.home) > rule.distance; }
  [[nodiscard]] bool test(const After& rule) const { return state_.tick - mind_.entered >= ticks(rule.seconds); }
  [[nodiscard]] bool test(const Touches& /*rule*/) const { return mind_.touched > mind_.entered; }
  [[nodiscard]] bool test(const Below& rule) const { return value_of(rule) < rule.threshold; }
  [[nodiscard]] bool test(const Above& rule) const { return value_of(rule) > rule.threshold; }

  [[nodiscard]] bool test(const IsStuck& /*rule*/) const {
    return state_.agents.record(row_).stalls == kHeadwayChecks || was_told(Navigator::Told::kUnreachable);
  }

  [[nodiscard]] bool test(const Arrives& rule) const {
    if (was_told(Navigator::Told::kArrived)) return true;
    if (state_.agents.record(row_).settled && !was_told(Navigator::Told::kUnreachable)) return true;
    for (const Behavior& behavior : conduct_.behaviors) {
      if (!behavior.acts()) continue;
      if (const std::optional<float> left =
              std::visit([this](const auto& one) { return still_to_go(one); }, behavior.rule))
        return *left <= conduct_.limits.radius + rule.distance;
    }
    return false;
  }

  State& state_;
  Row row_;
  const Conduct& conduct_;
  Body self_;
  Mind& mind_;
  bool looking_;
};

}  // namespace

void decide(State& state) {
  if (std::ranges::none_of(state.kinds, &Kind::has_states)) return;
  state.job_changes.resize(state.jobs.size());
  state.execution.for_each(state.jobs.size(), [&](std::size_t index) {
    const Job& job = state.jobs[index];
    const Conduct& conduct = state.kinds[job.kind].conducts[job.state];
    state.job_changes[index].clear();
    if (conduct.transitions.empty()) return;
    for (const Row row : job.rows) {
      if (const std::optional<StateId> next = Decider(state, row, conduct).next_state())
        state.job_changes[index].emplace_back(row, *next);
    }
  });
  for (const auto& changes : state.job_changes) {
    for (const auto& [row, next] : changes) enter_state(state, row, next);
  }
}

void enter_state(State& state, Row row, StateId next) {
  const Kind& kind = state.kind_of(row);
  Tag& tag = state.agents.tags[row];
  const StateId last = std::exchange(tag.state, next);
  Mind& mind = state.mind(row);
  mind.entered = mind.sighted = state.tick;
  forget_way(state, row);
  if (kind.conducts[last].path != kind.conducts[next].path) state.agents.record(row).progress = {};
  if (next == last) return;
  state.values.revise(tag.slot);
  state.events.emplace_back(StateChanged{tag.id, kind.definition.states[last].name, kind.definition.states[next].name});
}

void attend_to(State& state, Row row, std::optional<Row> target) {
  std::vector<Tag>& tags = state.agents.tags;
  Mind& mind = state.mind(row);
  tags[row].attentive = target.has_value();
  mind.target = target ? tags[*target].id : kNoAgent;
  mind.target_slot = target ? tags[*target].slot : 0;
  mind.pinned = false;
}

void forget_way(State& state, Row row) {
  Record& record = state.agents.record(row);
  record.anchor = state.agents.now.position(row);
  record.hunting = record.leader = kNoAgent;
  record.waited_s = 0;
  record.settled = false;
  record.stalls = 0;
  if (state.agents.tags[row].slot < state.navigators.size()) state.navigator(row) = {};
}

}  // namespace drover
