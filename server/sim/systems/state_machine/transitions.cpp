#include "server/sim/systems/state_machine/transitions.h"

#include "server/sim/spatial/targets.h"
#include "server/sim/systems/steering/steering_model.h"
#include "server/sim/systems/steering/stuck.h"

namespace drover {
namespace {

/// An agent tests sight and distance this often. Different agents do so in each tick.
constexpr float kTestIntervalSeconds = 0.1F;
/// While an agent can see its focus, it turns to another agent only if that one is nearer than this share of the
/// distance.
constexpr float kSwitchingShare = 0.6F;

/// Tests one agent's transitions. It writes only that agent's blackboard and flags, so agents can be tested in
/// parallel.
class TransitionTester {
 public:
  TransitionTester(const WorldView& world, std::span<const float> world_values, const StateProgram& program, Row row,
                   Tag& tag, Blackboard& blackboard)
      : world_(world),
        world_values_(world_values),
        program_(program),
        row_(row),
        tag_(tag),
        blackboard_(blackboard),
        self_(world.agents.body(row)),
        looking_((world.tick + self_.id) % ticks(kTestIntervalSeconds) == 0) {}

  std::optional<StateId> next_state() {
    const bool may_leave = ticks_in_state() >= program_.min_ticks;
    for (const Transition& transition : program_.transitions) {
      // The agent looks even when it may not leave yet, so that its blackboard stays fresh.
      const bool holds = std::visit([this](const auto& rule) { return test(rule); }, transition.rule);
      if (!holds || !may_leave) continue;
      // A transition of the kind that leads to the current state holds the agent there.
      if (transition.to_index == tag_.state) return std::nullopt;
      if (std::holds_alternative<Loses>(transition.rule) && !blackboard_.pinned) set_focus(nullptr, tag_, blackboard_);
      return transition.to_index;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::uint64_t ticks(float seconds) const {
    return std::max<std::uint64_t>(ticks_in(seconds, world_.tables.tick_s()), 1);
  }
  [[nodiscard]] std::uint64_t ticks_in_state() const { return world_.tick - blackboard_.entered_tick; }
  [[nodiscard]] Vec2 position_of(Row row) const { return world_.agents.now.position(row); }

  [[nodiscard]] bool can_see(const ViewCone& cone, Vec2 point) const {
    return cone.sees(self_.heading, point - self_.position) && world_.arena.is_open(self_.position, point);
  }

  /// Returns where the target is, if the agent sees it. An agent that is seen becomes the focus, unless one is pinned.
  std::optional<Vec2> look_and_focus(const Targeted& rule) {
    ViewCone cone = ViewCone::of(rule.sight);
    std::optional<Row> seen = focus_as(world_, row_, rule.target);
    const bool only_the_focus = seen && blackboard_.pinned;
    if (!seen && rule.target.is != Target::Is::kKind) {
      const Vec2 place = place_of(world_, row_, rule.target);
      return place != kNoPlace && can_see(cone, place) ? std::optional(place) : std::nullopt;
    }
    if (seen && !can_see(cone, position_of(*seen))) seen.reset();
    if (!only_the_focus) {
      if (seen) cone.radius = kSwitchingShare * distance(self_.position, position_of(*seen));
      if (const auto other = find_nearest_target(world_, row_, self_, rule.target, cone, {.hidden_by = &world_.arena}))
        seen = other;
      if (seen && !(blackboard_.pinned && focus_of(world_, row_)))
        set_focus(&world_.agents.tags[*seen], tag_, blackboard_);
    }
    return seen ? std::optional(position_of(*seen)) : std::nullopt;
  }

  /// Returns whether the agent sees the target, and remembers where.
  bool look_for(const Targeted& rule) {
    const std::optional<Vec2> place = look_and_focus(rule);
    if (place) blackboard_.last_seen = place;
    return place.has_value();
  }

  [[nodiscard]] bool is_within(const DistanceTest& rule) const {
    return find_target(world_, row_, self_, rule.target, {.radius = rule.distance}).has_value();
  }

  [[nodiscard]] float value_of(const ValueTest& rule) const {
    return rule.of == ValueTest::Of::kWorld ? world_values_[rule.index]
                                            : world_.components.values.of(tag_.slot)[rule.index];
  }

  [[nodiscard]] bool has_reported(Navigator::Report what) const {
    return program_.navigation && world_.components.navigators[tag_.slot].reported == what;
  }

  bool test(const Sees& rule) {
    if (!looking_) return false;
    return look_for(rule);
  }

  bool test(const Loses& rule) {
    if (!looking_) return false;
    if (look_for(rule)) blackboard_.sighted_tick = world_.tick;
    return world_.tick - blackboard_.sighted_tick >= ticks(rule.seconds);
  }

  [[nodiscard]] bool test(const Near& rule) const { return looking_ && is_within(rule); }
  [[nodiscard]] bool test(const Far& rule) const { return looking_ && !is_within(rule); }
  [[nodiscard]] bool test(const Strays& rule) const {
    return distance(self_.position, blackboard_.home) > rule.distance;
  }
  [[nodiscard]] bool test(const After& rule) const { return ticks_in_state() >= ticks(rule.seconds); }
  [[nodiscard]] bool test(const Touches& /*rule*/) const { return blackboard_.touched_tick > blackboard_.entered_tick; }
  [[nodiscard]] bool test(const Below& rule) const { return value_of(rule) < rule.threshold; }
  [[nodiscard]] bool test(const Above& rule) const { return value_of(rule) > rule.threshold; }

  [[nodiscard]] bool test(const IsStuck& /*rule*/) const {
    return is_stuck(world_.components.stuck_checks[tag_.slot]) || has_reported(Navigator::Report::kUnreachable);
  }

  /// The first behaviour that has an end decides.
  [[nodiscard]] bool test(const Arrives& rule) const {
    if (has_reported(Navigator::Report::kArrived)) return true;
    if (world_.components.is_settled(tag_.slot) && !has_reported(Navigator::Report::kUnreachable)) return true;
    for (const Behavior& behavior : program_.behaviors) {
      if (!behavior.acts()) continue;
      if (const std::optional<float> left = steering_model(behavior).distance_to_arrival(world_, row_))
        return *left <= program_.limits.radius + rule.distance;
    }
    return false;
  }

  const WorldView& world_;
  std::span<const float> world_values_;
  const StateProgram& program_;
  Row row_;
  Tag& tag_;
  Blackboard& blackboard_;
  Body self_;
  bool looking_;  ///< Whether this is a tick in which the agent tests sight and distance.
};

}  // namespace

std::vector<StateChange> test_transitions(const WorldView& world, std::span<const float> world_values,
                                          std::span<Tag> tags, SlotColumn<Blackboard>& blackboards) {
  if (std::ranges::none_of(world.tables.kinds, &Kind::has_states)) return {};
  const std::vector<Job>& jobs = world.index.jobs;
  std::vector<std::vector<StateChange>> changes_by_job(jobs.size());
  world.execution.for_each(jobs.size(), [&](std::size_t index) {
    const StateProgram& program = world.program_of(jobs[index]);
    if (program.transitions.empty() || jobs[index].detail == Detail::kAsleep) return;
    for (const Row row : jobs[index].rows) {
      TransitionTester tester(world, world_values, program, row, tags[row], blackboards[tags[row].slot]);
      if (const std::optional<StateId> next = tester.next_state()) changes_by_job[index].push_back({row, *next});
    }
  });
  std::vector<StateChange> changes;
  for (const std::vector<StateChange>& some : changes_by_job) std::ranges::copy(some, std::back_inserter(changes));
  return changes;
}

}  // namespace drover
