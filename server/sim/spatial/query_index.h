// Finds NPCs by place between ticks. It uses the tick's own grid, and allows for what commands have done since.
#pragma once

#include "server/sim/core/tables.h"
#include "server/sim/spatial/agent_grid.h"

namespace drover {

class QueryIndex {
 public:
  /// Call this when many agents have moved, or the kinds have changed.
  void invalidate() { current_ = false; }
  /// Call this when one agent has appeared, moved, or been given another row.
  void add(Slot slot);

  /// The rows of the NPCs whose bodies may reach into `box`. They are rising.
  std::vector<Row> find(const Tables& tables, const Agents& agents, AgentGrid& grid, const Box& box);

 private:
  bool current_ = false;
  std::vector<Slot> moved_;  ///< Agents that may not be where the grid has them.
  std::vector<Slot> large_;  ///< Agents that reach further than a search of the grid allows for.
};

}  // namespace drover
