// The world at one moment, as clients may see it. Replication reads only these, and never the world itself.
#pragma once

#include <vector>

#include "common/wire/agent_state.h"

namespace drover {

struct Frame {
  struct Player {
    std::uint32_t id = 0;
    Vec2 position;  ///< Exact, for its own client to reconcile with.
  };

  std::uint64_t tick = 0;
  /// By slot: an agent keeps its index from frame to frame, and a free slot has id 0.
  std::vector<AgentState> agents;
  /// By slot: the id of the agent that each is going after, or 0.
  std::vector<std::uint32_t> hunting;
  /// By rising id.
  std::vector<Player> players;
};

}  // namespace drover
