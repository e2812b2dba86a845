// A kind of agent as the systems use it: its definition, what follows from that, and its members this tick.
#pragma once

#include <algorithm>
#include "server/sim/core/ticks.h"
#include "server/sim/definition/definition.h"
#include "server/sim/spatial/nearest.h"
#include "server/sim/spatial/neighbor_sums.h"
#include "server/sim/systems/steering/steering.h"

namespace drover {

/// How the agents of a kind steer in one of its states. A kind with no states has one of these.
struct Conduct {
  std::vector<Behavior> behaviors;  ///< The state's own, and then the kind's.
  std::size_t own_behaviors = 0;
  std::vector<Transition> transitions;  ///< The kind's, and then the state's own.
  std::uint64_t least_ticks = 0;
  Limits limits;
  bool hunts = false;    ///< Whether a behaviour may have it go after another agent.
  bool strives = false;  ///< Whether a behaviour gives it somewhere to go, so that it can be stuck.

  // If it has such a behaviour, and that acts.
  std::optional<Navigate> navigate;
  std::optional<std::uint32_t> path;

  /// Its passes over the neighbours. A separation, an alignment and a cohesion share one.
  std::vector<Senses> passes;
  std::vector<std::uint8_t> pass_of_behavior;

  std::vector<Row> rows;  ///< Only in a kind that has states.

  [[nodiscard]] const Senses& senses_of(std::size_t behavior) const { return passes[pass_of_behavior[behavior]]; }
};

struct Kind {
  KindDefinition definition;
  Limits limits;                             ///< With the highest `max_speed` of its states.
  float max_turn_rate = kUnlimited;          ///< rad/s
  float max_turn_acceleration = kUnlimited;  ///< rad/s^2
  float drift_kept = 0;                      ///< The share of a drift that is left after a tick.
  bool is_targeted = false;                  ///< Whether something looks for the nearest of this kind.
  bool needs_mind = false;
  float sensing_radius = 0;  ///< The furthest that it usually looks for neighbours.
  std::vector<Conduct> conducts;
  StateId initial_state = 0;

  std::uint32_t members = 0;
  std::vector<Row> rows;  ///< Rising.
  NearestIndex nearest;   ///< Built only if `is_targeted`.

  [[nodiscard]] bool has_states() const { return !definition.states.empty(); }
  [[nodiscard]] bool navigates() const {
    return std::ranges::any_of(conducts, [](const Conduct& conduct) { return conduct.navigate.has_value(); });
  }
  [[nodiscard]] std::span<const Row> rows_of(const Conduct& conduct) const {
    return has_states() ? conduct.rows : rows;
  }
};

/// The players' kind and then those of a checked definition, each with its colour and figure chosen.
std::vector<Kind> make_kinds(const Definition& definition);

/// For each field, the pass that sums its sources. It wants nothing unless the sources are agents.
std::vector<Senses> make_field_senses(const Definition& definition);

}  // namespace drover
