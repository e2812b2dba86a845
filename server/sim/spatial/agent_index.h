// Sorts the agents by cell at the start of a tick, and indexes them by place and by kind for the rest of that tick.
#pragma once

#include "common/geometry/point_grid.h"
#include "server/sim/core/tables.h"
#include "server/sim/spatial/nearest.h"

namespace drover {

/// Up to `kBatchSize` agents of one kind in one state. Systems share their work among threads job by job, and gather
/// the results in the jobs' order, so the number of threads changes nothing.
struct Job {
  KindId kind = 0;
  StateId state = 0;
  std::span<const Row> rows;
};

struct KindIndex {
  std::vector<Row> rows;                        ///< Rising.
  std::vector<std::vector<Row>> rows_by_state;  ///< Only for a kind that has states.
  NearestIndex nearest;                         ///< Only for a kind that is targeted.
};

struct AgentIndex {
  PointGrid grid;                ///< Its runs are runs of rows.
  std::vector<KindIndex> kinds;  ///< By id.
  std::vector<Job> jobs;         ///< They cover every NPC.
  std::vector<Tag> spare_tags;
};

/// The radius of the widest body in the world.
float widest_radius(const Tables& tables, const Agents& agents);

/// Gives the agents new rows, and rebuilds `index`. Leaves `next` with a row of no meaning for each agent.
void sort_by_cell(const Tables& tables, const Execution& execution, Agents& agents, AgentIndex& index,
                  Kinematics& next);

}  // namespace drover
