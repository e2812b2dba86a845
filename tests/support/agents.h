// A world's agents as a list, for tests that look at all of them.
#pragma once

#include <vector>

#include "server/sim/world.h"

namespace drover {

/// By rising id.
inline std::vector<AgentInfo> agents_of(const World& world) {
  std::vector<AgentInfo> agents;
  world.for_each_agent([&](const AgentInfo& agent) { agents.push_back(agent); });
  return agents;
}

}  // namespace drover
