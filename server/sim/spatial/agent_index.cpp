#include "server/sim/spatial/agent_index.h"

#include "server/sim/spatial/batch.h"

namespace drover {
namespace {

/// The grid's strips are as high as the search radius of the most numerous kind that searches.
float strip_height(const Tables& tables, const Agents& agents) {
  float height = 0;
  std::uint32_t most = 0;
  for (std::size_t id = 0; id < tables.kinds.size(); ++id) {
    const float radius = tables.kinds[id].sensing_radius;
    const std::uint32_t searchers = radius > 0 ? agents.population(static_cast<KindId>(id)) + 1 : 0;
    if (searchers <= most) continue;
    most = searchers;
    height = radius;
  }
  return std::min(height, kMaxWorldSide);
}

void add_jobs(KindId kind, StateId state, std::span<const Row> rows, std::vector<Job>& jobs) {
  for (std::size_t first = 0; first < rows.size(); first += kBatchSize)
    jobs.push_back({kind, state, rows.subspan(first, std::min(kBatchSize, rows.size() - first))});
}

void add_jobs_of_kind(KindId id, const Kind& kind, const Agents& agents, AgentIndex& index) {
  KindIndex& members = index.kinds[id];
  if (!kind.has_states()) return add_jobs(id, 0, members.rows, index.jobs);
  members.rows_by_state.resize(kind.programs.size());
  for (std::vector<Row>& rows : members.rows_by_state) rows.clear();
  for (const Row row : members.rows) members.rows_by_state[agents.tags[row].state].push_back(row);
  for (std::size_t state = 0; state < kind.programs.size(); ++state)
    add_jobs(id, static_cast<StateId>(state), members.rows_by_state[state], index.jobs);
}

}  // namespace

float widest_radius(const Tables& tables, const Agents& agents) {
  float widest = 0;
  for (std::size_t id = 0; id < tables.kinds.size(); ++id) {
    if (agents.population(static_cast<KindId>(id)) > 0) widest = std::max(widest, tables.kinds[id].limits.radius);
  }
  return widest;
}

void sort_by_cell(const Tables& tables, const Execution& execution, Agents& agents, AgentIndex& index,
                  Kinematics& next) {
  index.grid.build(agents.now.x, agents.now.y, strip_height(tables, agents), execution.parallel_for);
  agents.reorder(index.grid.order(), execution, next, index.spare_tags);

  index.kinds.resize(tables.kinds.size());
  for (KindIndex& kind : index.kinds) kind.rows.clear();
  for (Row row = 0; row < agents.size(); ++row) index.kinds[agents.tags[row].kind].rows.push_back(row);

  index.jobs.clear();
  for (std::size_t id = 0; id < tables.kinds.size(); ++id) {
    const Kind& kind = tables.kinds[id];
    if (kind.is_targeted) index.kinds[id].nearest.build(agents, index.kinds[id].rows);
    if (id != kPlayerKind) add_jobs_of_kind(static_cast<KindId>(id), kind, agents, index);
  }
}

}  // namespace drover
