// Lists the agents by kind at the start of a tick, and divides that tick's work into jobs.
#pragma once

#include "server/sim/core/tables.h"
#include "server/sim/spatial/agent_grid.h"
#include "server/sim/spatial/team_index.h"

namespace drover {

/// Up to `kBatchSize` agents of one kind, in one state, and at one level of detail and speed. Systems share their work
/// among threads job by job, and gather the results in the jobs' order, so the number of threads changes nothing.
struct Job {
  KindId kind = 0;
  StateId state = 0;
  Detail detail = Detail::kFull;
  bool steers = true;  ///< Whether this is a tick in which the agents steer.
  std::span<const Row> rows;
  float speed_scale = 1;
};

/// Only for a kind that is targeted, is large, or has `contacts`.
struct KindIndex {
  std::vector<Row> rows;
  NearestIndex nearest;  ///< Only for a kind that is targeted.
};

/// Bodies of a larger radius, in metres, are listed apart, so that they do not make every search wider.
inline constexpr float kMaxUsualRadius = 3;

struct AgentIndex {
  /// The jobs of one range of rows.
  struct Range {
    std::vector<Job> jobs;
    DetailCounts counts;
  };

  /// They cover every NPC that steers in this tick, and every other for which some system has work on each tick.
  std::vector<Job> jobs;
  std::vector<KindIndex> kinds;      ///< By id.
  std::vector<std::uint8_t> steers;  ///< By row: 1 or 0.
  TeamIndex teams;
  DetailCounts counts;

  // Working memory.
  std::vector<Row> job_rows;
  std::vector<Range> ranges;
  std::vector<Tag> spare_tags;
};

/// The radius of the widest body in the world that is not large.
float widest_usual_radius(const Tables& tables, const Agents& agents);

/// Brings the grid up to date, which may give the agents new rows. Leaves `next` with a row of no meaning for each.
void sort_by_cell(const Tables& tables, const Execution& execution, Agents& agents, AgentGrid& grid, AgentIndex& index,
                  Kinematics& next);

/// Decides who steers in this tick, and rebuilds `index`.
void schedule_jobs(const Tables& tables, const Execution& execution, const Agents& agents, const Components& components,
                   std::uint64_t tick, AgentIndex& index);

}  // namespace drover
