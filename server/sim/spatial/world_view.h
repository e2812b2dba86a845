// What any system may read during a tick. Whatever a system writes is a separate, non-const argument.
#pragma once

#include "common/geometry/arena.h"
#include "server/sim/core/components.h"
#include "server/sim/core/random.h"
#include "server/sim/spatial/agent_index.h"

namespace drover {

struct WorldView {
  const Tables& tables;
  const Arena& arena;
  const Agents& agents;  ///< Where they were when the tick began.
  const Components& components;
  const AgentGrid& grid;
  const AgentIndex& index;
  const Execution& execution;
  std::uint64_t tick;

  [[nodiscard]] double time_s() const { return tables.seconds_in(tick); }
  [[nodiscard]] Random random(Random::Use use, AgentId agent) const { return {tables.seed(), use, agent}; }

  [[nodiscard]] Slot slot_of(Row row) const { return agents.slot_of(row); }
  [[nodiscard]] const Kind& kind_of(Row row) const { return tables.kinds[agents.tags[row].kind]; }
  [[nodiscard]] const StateProgram& program_of(Row row) const { return kind_of(row).programs[agents.tags[row].state]; }
  [[nodiscard]] const StateProgram& program_of(const Job& job) const {
    return tables.kinds[job.kind].programs[job.state];
  }
  [[nodiscard]] Limits limits_of(const Job& job) const {
    return program_of(job).limits_at(job.detail).scaled(job.speed_scale);
  }
  /// A job for just this agent.
  [[nodiscard]] Job job_of(const Row& row) const {
    const Tag& tag = agents.tags[row];
    return {tag.kind, tag.state, tag.detail(), true, {&row, 1}, components.speed_scale(tag.slot)};
  }

  [[nodiscard]] Allegiance allegiance_of(Row row) const { return components.allegiance(slot_of(row)); }
  [[nodiscard]] Membership membership_of(Row row) const {
    const Tag& tag = agents.tags[row];
    return {tag.id, tag.kind, kind_of(row).definition.targetable ? allegiance_of(row).team : kNoTeam};
  }
};

}  // namespace drover
