// Finds the nearest visible agent of one kind without looking at them all.
#pragma once

#include "common/geometry/arena.h"
#include "common/geometry/point_grid.h"
#include "server/sim/core/agents.h"
#include "server/sim/core/view_cone.h"

namespace drover {

class NearestIndex {
 public:
  /// Indexes the agents in `rows`. The index is valid until they next move.
  void build(const Agents& agents, std::span<const Row> rows);

  /// The nearest agent within the cone, other than the viewer and `except`. A tie goes to the lower id.
  [[nodiscard]] std::optional<Row> find(const Body& viewer, const ViewCone& cone, AgentId except = kNoAgent) const;
  /// The same, among the agents that no wall hides.
  [[nodiscard]] std::optional<Row> find_in_sight(const Body& viewer, const ViewCone& cone, const Arena& arena) const;

 private:
  struct Entry {
    Vec2 position;
    AgentId id = kNoAgent;
    Row row = 0;
  };

  template <typename Test>
  std::optional<Row> search(const Body& viewer, const ViewCone& cone, const Test& passes) const;

  PointGrid grid_;
  std::vector<Entry> entries_;  ///< In the grid's order.
  std::vector<float> x_, y_;
};

}  // namespace drover
