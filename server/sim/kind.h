// A kind of agent as the systems use it: its definition, what follows from that, and its members this tick.
#pragma once

#include "server/sim/definition/definition.h"
#include "server/sim/steering/nearest.h"
#include "server/sim/steering/neighbor_sums.h"
#include "server/sim/steering/steering.h"

namespace drover {

struct Kind {
  KindDefinition definition;
  Limits limits;
  float max_turn_rate = kUnlimited;          ///< rad/s
  float max_turn_acceleration = kUnlimited;  ///< rad/s^2
  float drift_kept = 0;                      ///< The share of a drift that is left after a tick.
  bool hunts = false;                        ///< Whether a behaviour has it go after another agent.
  bool strives = false;                      ///< Whether a behaviour gives it somewhere to go, so that it can be stuck.
  bool is_targeted = false;                  ///< Whether some behaviour looks for the nearest of this kind.
  float sensing_radius = 0;                  ///< The furthest that it usually looks for neighbours.

  std::optional<Navigate> navigate;  ///< If it has that behaviour, and it acts.

  /// Its passes over the neighbours. A separation, an alignment and a cohesion share one.
  std::vector<Senses> passes;
  std::vector<std::uint8_t> pass_of_behavior;

  std::vector<Row> rows;  ///< Rising.
  NearestIndex nearest;   ///< Built only if `is_targeted`.

  [[nodiscard]] const Senses& senses_of(std::size_t behavior) const { return passes[pass_of_behavior[behavior]]; }
};

/// The players' kind and then those of a checked definition, each with its colour and figure chosen.
std::vector<Kind> make_kinds(const Definition& definition);

/// For each field, the pass that sums its sources. It wants nothing unless the sources are agents.
std::vector<Senses> make_field_senses(const Definition& definition);

}  // namespace drover
