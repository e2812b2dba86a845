// A kind of agent as the systems use it: its definition, and what follows from that definition.
#pragma once

#include <algorithm>

#include "server/sim/core/agent.h"
#include "server/sim/core/neighbor_query.h"
#include "server/sim/core/state_history.h"
#include "server/sim/definition/definition.h"

namespace drover {

/// What the agents of a kind can do in one of its states.
struct Limits {
  float radius = 0;
  float max_speed = 0;
  float max_acceleration = 0;  ///< For a kinematic agent, enough to change its velocity by `max_speed` at once.
  float lag_s = 0;             ///< How long the agent's velocity trails the velocity that a behaviour desires.
  float dt_s = 0;              ///< From one steering to the next.
  std::uint32_t ticks = 1;     ///< The same in ticks.
  bool kinematic = false;

  /// For an agent whose speed a command has scaled.
  [[nodiscard]] Limits scaled(float factor) const {
    Limits limits = *this;
    limits.max_speed = std::min(max_speed * factor, kMaxSpeed);
    if (kinematic && factor > 1) limits.max_acceleration *= factor;
    return limits;
  }

  /// For a task that is to be done every `period` ticks by an agent that steers less often than every tick: whether the
  /// steering at `tick` is the one to do it.
  [[nodiscard]] bool is_turn_for(std::uint64_t period, std::uint64_t tick) const {
    return tick % std::max<std::uint64_t>(period, 1) < ticks;
  }
};

/// How the agents of a kind steer and decide in one of its states. A kind with no states has a single program.
struct StateProgram {
  std::vector<Behavior> behaviors;  ///< The state's own, and then the kind's.
  std::size_t own_behaviors = 0;
  std::vector<Transition> transitions;                          ///< The kind's, and then the state's own.
  std::vector<std::shared_ptr<const StateChangeLabel>> labels;  ///< For each transition.
  std::uint64_t min_ticks = 0;                                  ///< How long an agent stays in the state at least.
  Limits limits;
  Limits slow_limits;  ///< At less than full detail.

  // The rest follows from the behaviours that act.
  bool hunts = false;            ///< Whether a behaviour may go after another agent.
  bool has_destination = false;  ///< Whether a behaviour gives the agent somewhere to go, so that it can be stuck.
  bool goes_to_goal = false;
  std::optional<Navigation> navigation;
  /// The index of the behaviour that may ask the planner for detours. There is none beside a `navigation`.
  std::optional<std::size_t> detouring;
  std::optional<std::uint32_t> path;  ///< The index of the path that the agent follows.

  /// The passes over the neighbours. Behaviours that need different sums share a pass.
  std::vector<NeighborQuery> passes;
  std::vector<std::uint8_t> pass_of_behavior;

  [[nodiscard]] const Limits& limits_at(Detail detail) const { return detail == Detail::kFull ? limits : slow_limits; }
  [[nodiscard]] const NeighborQuery& query_of(std::size_t behavior) const { return passes[pass_of_behavior[behavior]]; }
};

struct Kind {
  KindDefinition definition;
  Limits limits;  ///< Those of the state with the highest `max_speed`.
  Limits slow_limits;
  float slow_distance = kUnlimited;
  float sleep_distance = kUnlimited;         ///< Never within a player's view.
  float max_turn_rate = kUnlimited;          ///< rad/s
  float max_turn_acceleration = kUnlimited;  ///< rad/s^2
  float drift_kept = 0;                      ///< The share of a drift that is left after a tick.
  bool is_targeted = false;                  ///< Whether anything looks for the nearest agent of this kind.
  bool seeks_enemies = false;
  bool seeks_allies = false;
  bool touches_walls = false;  ///< Whether its `contacts` lists them.
  bool needs_blackboard = false;
  bool follows_leader = false;
  std::uint32_t first_program = 0;     ///< How many programs the kinds before it have.
  float sensing_radius = 0;            ///< The furthest that its agents usually look for neighbours.
  std::vector<StateProgram> programs;  ///< By state.
  StateId initial_state = 0;

  [[nodiscard]] const Limits& limits_at(Detail detail) const { return detail == Detail::kFull ? limits : slow_limits; }
  [[nodiscard]] bool has_levels_of_detail() const { return std::min(slow_distance, sleep_distance) < kUnlimited; }
  [[nodiscard]] bool has_turn_limits() const { return std::min(max_turn_rate, max_turn_acceleration) < kUnlimited; }
  [[nodiscard]] bool has_states() const { return !definition.states.empty(); }
  [[nodiscard]] bool navigates() const {
    return std::ranges::any_of(programs, [](const StateProgram& program) { return program.navigation.has_value(); });
  }
  /// Whether its agents may ask the planner for a way, to navigate or for a detour.
  [[nodiscard]] bool plans() const {
    return std::ranges::any_of(programs, [](const StateProgram& one) { return one.navigation || one.detouring; });
  }
};

/// The players' kind, followed by the kinds of a checked definition. Each has its colour and figure chosen.
std::vector<Kind> make_kinds(const Definition& definition);

}  // namespace drover
