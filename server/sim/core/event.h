// Everything that a world reports. Whoever consumes events visits them with one overload for each and no catch-all, so
// a new event does not compile until each consumer handles it or ignores it by name.
#pragma once

#include <memory>
#include <string>
#include <variant>

#include "server/sim/core/agent.h"

namespace drover {

/// Agents have appeared, with consecutive ids. A player who joins is reported in this way too.
struct Spawned {
  AgentId first = kNoAgent;
  std::uint32_t count = 0;
  KindId kind = 0;
};

/// A player as it was when it left.
struct DepartedPlayer {
  AgentInfo info;  ///< Its `values` refer to those below.
  std::vector<float> values;
  std::string name;
};

struct Despawned {
  AgentId agent = kNoAgent;
  KindId kind = 0;
  std::shared_ptr<const DepartedPlayer> player;  ///< Null for an NPC.
};

/// A command has put a player somewhere else, so the inputs that its client has in flight no longer hold.
struct PlayerTeleported {
  AgentId player = kNoAgent;
};

/// A catch: an NPC's disc has begun to overlap a player's.
struct Contact {
  AgentId player = kNoAgent;
  AgentId agent = kNoAgent;
  KindId kind = 0;
  Vec2 position;  ///< The NPC's position.
};

/// An agent has begun to touch something that its kind's `contacts` lists.
struct Touched {
  AgentId agent = kNoAgent;
  AgentId other = kNoAgent;  ///< kNoAgent for a wall.
  Vec2 position;             ///< The agent's, at the end of the tick.
};

/// An agent with somewhere to go has made no progress for its kind's `stuck_time`. This is reported once, and
/// again only after the agent has got free.
struct Stuck {
  AgentId agent = kNoAgent;
  Vec2 position;
};

/// A navigating agent has come to its target, or as near as the crowd round that target allows.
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

/// Holds the states' names and not their indices, since the kind may be redefined before the event is read.
struct StateChanged {
  AgentId agent = kNoAgent;
  std::string from;
  std::string to;
};

struct ZoneCrossed {
  AgentId agent = kNoAgent;
  std::uint32_t zone = 0;  ///< An index into the definition's zones.
  bool entered = false;
};

struct Acted {
  AgentId player = kNoAgent;
  std::uint32_t action = 0;  ///< An index into the definition's actions.
  Vec2 aim;
  std::string data;  ///< JSON text that has been checked, or empty.
};

using Event = std::variant<Spawned, Despawned, PlayerTeleported, Contact, Touched, Stuck, Arrived, Unreachable,
                           ObstaclesChanged, KindsChanged, StateChanged, ZoneCrossed, Acted>;

}  // namespace drover
