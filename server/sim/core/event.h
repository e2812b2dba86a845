// Everything that happens in a world and is worth telling.
#pragma once

#include <variant>

#include <string>
#include "common/geometry/vec2.h"
#include "server/sim/definition/ids.h"

namespace drover {

/// Agents have appeared, with consecutive ids. A player's joining is one of these.
struct Spawned {
  AgentId first = kNoAgent;
  std::uint32_t count = 0;
  KindId kind = 0;
};

struct Despawned {
  AgentId agent = kNoAgent;
  KindId kind = 0;
};

/// A catch: an NPC's disc has begun to overlap a player's.
struct Contact {
  AgentId player = kNoAgent;
  AgentId agent = kNoAgent;
  KindId kind = 0;
  Vec2 position;  ///< The NPC's.
};

/// An agent with somewhere to go has made no headway for its kind's `stuck_time`. Told once, until it gets free.
struct Stuck {
  AgentId agent = kNoAgent;
  Vec2 position;
};

/// A navigating agent has come to its target, or as near as a crowd that is there already lets it.
struct Arrived {
  AgentId agent = kNoAgent;
  Vec2 position;
};

/// A navigating agent has found that there is no way to its target. It goes as near as it can.
struct Unreachable {
  AgentId agent = kNoAgent;
  Vec2 destination;
};

/// A door has moved, or an obstacle has been added or removed.
struct ObstaclesChanged {};

/// A kind has been added or changed.
struct KindsChanged {};

/// The names are kept, since the kind may be defined anew before anyone reads this.
struct StateChanged {
  AgentId agent = kNoAgent;
  std::string from;
  std::string to;
};

struct ZoneCrossed {
  AgentId agent = kNoAgent;
  std::uint32_t zone = 0;  ///< An index into the definition's.
  bool entered = false;
};

struct Acted {
  AgentId player = kNoAgent;
  std::uint32_t action = 0;  ///< An index into the definition's.
  Vec2 aim;
};

using Event = std::variant<Spawned, Despawned, Contact, Stuck, Arrived, Unreachable, ObstaclesChanged, KindsChanged,
                           StateChanged, ZoneCrossed, Acted>;

}  // namespace drover
