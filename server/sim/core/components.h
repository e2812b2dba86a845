// What an agent knows beyond its body. Only worlds that have a use for it keep one for each agent.
#pragma once

#include "common/geometry/vec2.h"
#include "server/sim/definition/ids.h"

namespace drover {

struct Mind {
  Vec2 home;       ///< Where it was spawned.
  Vec2 last_seen;  ///< If `has_seen`.
  /// The agent that it attends to, while its tag says `attentive`.
  AgentId target = kNoAgent;
  Slot target_slot = 0;
  std::uint64_t entered = 0;  ///< The tick at which its state began.
  std::uint64_t sighted = 0;  ///< The last at which it saw what it was keeping in sight.
  std::uint64_t touched = 0;  ///< The last at which it touched a player.
  bool has_seen = false;
  bool pinned = false;  ///< A command gave it its target, and sight does not change that.
};

}  // namespace drover
