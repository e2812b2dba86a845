// The plain encoding of agents: protobuf columns.
#pragma once

#include <span>
#include <vector>

#include "common/wire/agent_state.h"
#include "drover/v1/snapshot.pb.h"

namespace drover {

void write_plain(std::span<const AgentState> agents, v1::AgentColumns& columns);

/// Returns false unless the columns have equal lengths, finite numbers, rising ids, and kinds below `kinds`.
[[nodiscard]] bool read_plain(const v1::AgentColumns& columns, std::size_t kinds, std::vector<AgentState>& agents);

}  // namespace drover
