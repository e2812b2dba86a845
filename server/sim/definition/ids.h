// The numbers by which agents, kinds and obstacles are known.
#pragma once

#include <cstdint>

namespace drover {

/// An agent's public name. Ids count from 1 in spawn order, and are never reused.
using AgentId = std::uint32_t;
/// The index of an agent's components. It is fixed for the agent's life, and then reused.
using Slot = std::uint32_t;
/// The index of an agent in the columns that are sorted by cell. It changes at each sort and at each removal.
using Row = std::uint32_t;
/// Players are kind 0. The definition's kinds follow, in order.
using KindId = std::uint16_t;

/// An index into a kind's states; 0 if it has none.
using StateId = std::uint8_t;

/// Names an obstacle while others are added and removed. Ids count from 1, and a world never reuses one.
using ObstacleId = std::uint32_t;

/// Agents of one team are allies, and those of two teams are enemies. Team 0 is neither to anyone.
using Team = std::uint16_t;

/// The indices of the groups that are not kinds. They lie beyond those of all kinds.
inline constexpr std::uint32_t kEnemies = 0x10000;
inline constexpr std::uint32_t kAllies = kEnemies + 1;
inline constexpr std::uint32_t kItsOwner = kEnemies + 2;
inline constexpr std::uint32_t kWalls = kEnemies + 3;

constexpr bool is_kind(std::uint32_t group) { return group < kEnemies; }

inline constexpr AgentId kNoAgent = 0;
inline constexpr Team kNoTeam = 0;
inline constexpr KindId kPlayerKind = 0;

}  // namespace drover
