// All that a player could notice of a world, with its kinds, states, values and paths by name and its agents by id.
// It has no rows, slots, grids or searches, so it can be restored under an edited definition and by a later release.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/data/parameter.h"
#include "server/sim/definition/ids.h"

namespace drover {

struct SavedWorld {
  /// The column that has each agent's index into `kinds`.
  static constexpr const char* kKindColumn = "kind";

  struct Kind {
    std::string name;
    std::vector<std::string> states;
    std::vector<std::string> values;

    friend bool operator==(const Kind&, const Kind&) = default;
  };

  struct Path {
    std::string name;
    std::uint64_t digest = 0;  ///< Of its points. A place along a path that has changed means nothing.

    friend bool operator==(const Path&, const Path&) = default;
  };

  /// One fact about every agent, by rising id. Each agent has the same number of entries, in one of the two lists.
  struct Column {
    std::string name;
    std::vector<float> numbers;
    std::vector<std::uint64_t> wholes;

    friend bool operator==(const Column&, const Column&) = default;
  };

  struct Player {
    AgentId id = kNoAgent;
    std::string name;
    std::vector<AgentId> touching;
    std::optional<Vec2> facing;

    friend bool operator==(const Player&, const Player&) = default;
  };

  struct Zone {
    std::string name;
    std::vector<AgentId> members;

    friend bool operator==(const Zone&, const Zone&) = default;
  };

  struct Obstacle {
    std::string name;
    std::uint64_t digest = 0;  ///< Of its shape, if it has no name.
    ObstacleId id = 0;

    friend bool operator==(const Obstacle&, const Obstacle&) = default;
  };

  /// An obstacle that has opened or closed.
  struct Door {
    std::string name;
    std::uint64_t digest = 0;  ///< Of its shape, if it has no name.
    bool open = false;
    std::uint64_t moved_tick = 0;

    friend bool operator==(const Door&, const Door&) = default;
  };

  std::uint64_t tick = 0;
  std::uint32_t tick_rate = 0;
  AgentId next_id = 1;
  /// Of the definition and its map. If that differs when the world is restored, bodies are moved clear of walls.
  std::uint64_t definition_digest = 0;
  std::vector<Kind> kinds;  ///< The players' first.
  std::vector<Path> paths;
  std::vector<AgentId> agents;  ///< Rising.
  std::vector<Column> columns;
  std::vector<Player> players;
  NamedNumbers values;
  std::vector<Zone> zones;
  std::vector<Obstacle> obstacles;
  ObstacleId last_obstacle_id = 0;
  std::vector<Door> doors;
  std::vector<std::pair<AgentId, AgentId>> touching;

  friend bool operator==(const SavedWorld&, const SavedWorld&) = default;
};

}  // namespace drover
