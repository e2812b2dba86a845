// Finds NPCs by place between ticks, when the tick's own grid is out of date. The index is built on first use.
#pragma once

#include "common/geometry/point_grid.h"
#include "server/sim/core/agents.h"

namespace drover {

class QueryIndex {
 public:
  /// Call this when many agents have moved.
  void invalidate() { current_ = false; }
  /// Call this when one agent has appeared or moved.
  void add(Slot slot);

  /// The rows of the NPCs whose centres are in `box`, each once.
  std::vector<Row> find(const Agents& agents, const Box& box);

 private:
  bool current_ = false;
  PointGrid grid_;
  std::vector<Slot> slots_;  ///< In the grid's order.
  std::vector<Slot> moved_;  ///< Agents that are no longer where the grid has them.
};

}  // namespace drover
