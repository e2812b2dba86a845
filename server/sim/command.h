// Everything that changes a world from outside. A command is applied between ticks, wholly or not at all.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "server/sim/definition/definition.h"
#include "server/sim/ids.h"

namespace drover {

/// Adds a player at the players' spawn.
struct Join {};

/// Removes an agent, which for a player is leaving.
struct Despawn {
  AgentId agent = kNobody;
};

/// Moves a player toward `wanted`, as far as speed and walls allow.
struct MovePlayer {
  AgentId player = kNobody;
  Vec2 wanted;
};

struct Spawn {
  SpawnDefinition agents;
};

/// Knocks an NPC. Its velocity changes by `impulse / mass`, past `max_speed` if need be, and the change then fades.
struct Impulse {
  AgentId agent = kNobody;
  Vec2 impulse;
};

/// Opens or closes the obstacle of that name. Bodies that it closes on are moved clear.
struct SetDoor {
  std::string name;
  bool open = false;
};

struct AddObstacle {
  ObstacleDefinition obstacle;
};

struct RemoveObstacle {
  std::string name;
};

using Command = std::variant<Join, Despawn, MovePlayer, Spawn, Impulse, SetDoor, AddObstacle, RemoveObstacle>;

struct Outcome {
  AgentId agent = kNobody;             ///< The one that the command acted on, or the first that it made.
  std::optional<std::string> refusal;  ///< Why nothing was changed, starting with the field at fault.
};

}  // namespace drover
