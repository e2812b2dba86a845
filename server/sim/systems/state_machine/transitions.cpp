#include "server/sim/systems/state_machine/transitions.h"

#include "server/sim/systems/state_machine/conditions.h"

namespace drover {
namespace {

/// While an agent can see its focus, it turns to another agent only if that one is nearer than this share of the
/// distance.
constexpr float kSwitchingShare = 0.6F;

/// Tests one agent's transitions. It writes only that agent's blackboard, sightings and flags, so agents can be tested
/// in parallel.
class TransitionTester {
 public:
  TransitionTester(const WorldView& world, std::span<const float> world_values, const StateProgram& program, Row row,
                   Tag& tag, Blackboard& blackboard, std::span<Sighting> sightings)
      : world_(world),
        world_values_(world_values),
        program_(program),
        row_(row),
        tag_(tag),
        blackboard_(blackboard),
        sightings_(sightings),
        self_(world.agents.body(row)),
        looking_((world.tick + self_.id) % ticks_between_looks(world) == 0) {}

  std::optional<StateChange> next_state() {
    const bool may_leave = ticks_in_state() >= program_.min_ticks;
    for (std::size_t i = 0; i < program_.transitions.size(); ++i) {
      const Transition& transition = program_.transitions[i];
      // The agent looks even when it may not leave yet, so that its blackboard stays fresh.
      const bool holds = std::visit([this](const auto& rule) { return test(rule); }, transition.rule);
      if (!holds || !may_leave) continue;
      // A transition of the kind that leads to the current state holds the agent there.
      if (transition.to_index == tag_.state) return std::nullopt;
      if (std::holds_alternative<Loses>(transition.rule) && !blackboard_.pinned) set_focus(nullptr, tag_, blackboard_);
      return StateChange{row_, transition.to_index, i, evidence_};
    }
    return std::nullopt;
  }

 private:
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
    if (!seen) return std::nullopt;
    evidence_.other = world_.agents.tags[*seen].id;
    return position_of(*seen);
  }

  /// Returns whether the agent sees the target, and remembers where.
  bool look_for(const Targeted& rule) {
    evidence_ = {};
    const std::optional<Vec2> place = look_and_focus(rule);
    if (!place) return false;
    blackboard_.last_seen = place;
    evidence_.amount = distance(self_.position, *place);
    return true;
  }

  bool is_within(const DistanceTest& rule) {
    const std::optional<Body> found = find_target(world_, row_, self_, rule.target, {.radius = rule.distance});
    if (found) evidence_ = {found->id, distance(self_.position, found->position)};
    return found.has_value();
  }

  float read_value(const ValueTest& rule) {
    evidence_ = {.amount = value_of(world_, world_values_, row_, rule)};
    return evidence_.amount;
  }

  bool test(const Sees& rule) {
    if (!looking_) return false;
    const bool sees = look_for(rule);
    if (rule.seconds == 0) return sees;
    Sighting& sighting = sightings_[timed_sightings_++];
    if (!sees) {
      sighting = {};
      return false;
    }
    sighting = {is_unbroken(world_, sighting) ? sighting.first_tick : world_.tick, world_.tick};
    return world_.tick - sighting.first_tick >= ticks_to_wait(world_, rule.seconds);
  }

  bool test(const Loses& rule) {
    if (!looking_) return false;
    if (look_for(rule)) blackboard_.sighted_tick = world_.tick;
    return world_.tick - blackboard_.sighted_tick >= ticks_to_wait(world_, rule.seconds);
  }

  bool test(const Near& rule) { return looking_ && is_within(rule); }
  bool test(const Far& rule) { return looking_ && !is_within(rule); }
  bool test(const Below& rule) { return read_value(rule) < rule.threshold; }
  bool test(const Above& rule) { return read_value(rule) > rule.threshold; }
  [[nodiscard]] bool test(const Strays& rule) const {
    return distance(self_.position, blackboard_.home) > rule.distance;
  }
  [[nodiscard]] bool test(const After& rule) const { return ticks_in_state() >= ticks_to_wait(world_, rule.seconds); }
  [[nodiscard]] bool test(const Touches& /*rule*/) const { return blackboard_.touched_tick > blackboard_.entered_tick; }
  [[nodiscard]] bool test(const IsStuck& /*rule*/) const { return is_blocked(trouble_of(world_, row_)); }
  [[nodiscard]] bool test(const Arrives& rule) const {
    return distance_to_arrival(world_, row_) <= program_.limits.radius + rule.distance;
  }

  const WorldView& world_;
  std::span<const float> world_values_;
  const StateProgram& program_;
  Row row_;
  Tag& tag_;
  Blackboard& blackboard_;
  std::span<Sighting> sightings_;
  std::size_t timed_sightings_ = 0;  ///< How many have been tested so far.
  Evidence evidence_;                ///< From the last transition that measured something.
  Body self_;
  bool looking_;  ///< Whether this is a tick in which the agent tests sight and distance.
};

}  // namespace

std::vector<StateChange> test_transitions(const WorldView& world, std::span<const float> world_values,
                                          std::span<Tag> tags, SlotColumn<Blackboard>& blackboards,
                                          SlotColumn<Sighting>& sightings) {
  if (std::ranges::none_of(world.tables.kinds, &Kind::has_states)) return {};
  const std::vector<Job>& jobs = world.index.jobs;
  std::vector<std::vector<StateChange>> changes_by_job(jobs.size());
  world.execution.for_each(jobs.size(), [&](std::size_t index) {
    const StateProgram& program = world.program_of(jobs[index]);
    if (program.transitions.empty() || jobs[index].detail == Detail::kAsleep) return;
    for (const Row row : jobs[index].rows) {
      TransitionTester tester(world, world_values, program, row, tags[row], blackboards[tags[row].slot],
                              sightings.of(tags[row].slot));
      if (const std::optional<StateChange> next = tester.next_state()) changes_by_job[index].push_back(*next);
    }
  });
  std::vector<StateChange> changes;
  for (const std::vector<StateChange>& some : changes_by_job) std::ranges::copy(some, std::back_inserter(changes));
  return changes;
}

}  // namespace drover
