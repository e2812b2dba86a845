// A world's definition, and the tables that are derived from it. No tick changes them, and an edit replaces them whole.
#pragma once

#include "server/sim/core/kind.h"
#include "server/sim/definition/names.h"

namespace drover {

struct Tables {
  /// Takes a checked definition.
  explicit Tables(Definition checked);

  [[nodiscard]] double seconds_in(std::uint64_t ticks) const {
    return static_cast<double>(ticks) / static_cast<double>(definition.world.tick_rate);
  }
  [[nodiscard]] std::uint64_t seed() const { return static_cast<std::uint64_t>(definition.world.seed); }

  Definition definition;
  Names names;
  std::vector<Kind> kinds;  ///< By id, so the players' kind comes first.
  std::vector<Path> paths;
  /// For each field, the pass that sums its sources. The pass is empty unless the sources are agents.
  std::vector<NeighborQuery> field_queries;
  std::vector<std::size_t> timed_doors;  ///< The indices of the obstacles that open or close by themselves.
  bool has_avoidance = false;
};

}  // namespace drover
