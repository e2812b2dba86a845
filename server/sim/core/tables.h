// A world's definition, and the tables that are derived from it. No tick changes them, and no edit changes them
// while another thread has a share in them.
#pragma once

#include "common/geometry/contour.h"
#include "server/sim/core/kind.h"
#include "server/sim/definition/names.h"

namespace drover {

/// The outline of a zone that is a polygon.
struct ZoneOutline {
  std::vector<Capsule> edges;
  BoxIndex index;

  [[nodiscard]] Contour contour() const { return {edges, &index}; }
};

struct Tables {
  /// Takes a checked definition.
  explicit Tables(Definition checked);

  /// Call this after obstacles have been taken out of the definition.
  void list_timed_doors();

  [[nodiscard]] double seconds_in(std::uint64_t ticks) const {
    return static_cast<double>(ticks) / static_cast<double>(definition.world.tick_rate);
  }
  [[nodiscard]] float tick_s() const { return 1 / static_cast<float>(definition.world.tick_rate); }
  [[nodiscard]] std::uint64_t seed() const { return static_cast<std::uint64_t>(definition.world.seed); }

  Definition definition;
  Names names;
  std::vector<Kind> kinds;  ///< By id, so the players' kind comes first.
  std::vector<Path> paths;
  /// For each field, the pass that sums its sources. The pass is empty unless the sources are agents.
  std::vector<NeighborQuery> field_queries;
  std::vector<std::size_t> timed_doors;    ///< The indices of the obstacles that open or close by themselves.
  std::vector<ZoneOutline> zone_outlines;  ///< For each zone.
  /// Every kind's distances at which its level of detail changes, rising. Empty if no kind has levels of detail.
  std::vector<float> detail_distances;
  bool has_avoidance = false;
  bool has_contacts = false;
  bool has_path_followers = false;
  std::size_t timed_sightings = 0;  ///< The most that any state has.
};

}  // namespace drover
