// An agent as a plain value, which is how code outside the simulation sees one.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "common/geometry/vec2.h"
#include "server/sim/core/allegiance.h"

namespace drover {

/// Stands for no place.
inline constexpr Vec2 kNoPlace{kUnlimited, kUnlimited};

/// What other agents can see of an agent.
struct Body {
  Vec2 position;
  Vec2 velocity;
  Vec2 heading{1, 0};  ///< A unit vector.
  AgentId id = kNoAgent;
};

/// How much thought an agent gets, by its distance from the players.
enum class Detail : std::uint8_t { kFull, kSlow, kAsleep };

/// How many agents are at less than full detail.
struct DetailCounts {
  std::uint32_t slow = 0;
  std::uint32_t asleep = 0;
};

constexpr std::string_view name_of(Detail detail) {
  if (detail == Detail::kFull) return "full";
  return detail == Detail::kSlow ? "slow" : "asleep";
}

/// Why an agent is not getting to where it is going.
enum class Trouble : std::uint8_t { kNone, kStuck, kWaitingForRoute, kUnreachable };

constexpr std::string_view name_of(Trouble trouble) {
  switch (trouble) {
    case Trouble::kStuck: return "stuck";
    case Trouble::kWaitingForRoute: return "waiting for a route";
    case Trouble::kUnreachable: return "unreachable";
    case Trouble::kNone: break;
  }
  return "";
}

struct AgentInfo {
  Body body;
  KindId kind = 0;
  StateId state = 0;
  Detail detail = Detail::kFull;
  std::uint8_t jumps = 0;      ///< Counts the agent's wraps and teleports, modulo 256.
  AgentId hunting = kNoAgent;  ///< The agent that it is chasing.
  /// Changes whenever the agent's state, values or allegiance change. It is 0 if the agent has had none of those.
  std::uint32_t revision = 0;
  /// In the order in which the kind declares them. The span is valid until the world next changes.
  std::span<const float> values;
  Allegiance allegiance;
  std::optional<Vec2> goal;
  AgentId target = kNoAgent;  ///< The agent that it is chasing, or else its focus.
  float speed_scale = 1;
  Trouble trouble = Trouble::kNone;
};

/// What a player's client is told of that player.
struct PlayerInfo {
  AgentId id = kNoAgent;
  Vec2 position;
  Team team = kNoTeam;
  float speed_scale = 1;
  Vec2 pushed;  ///< How far knocks have moved it in all.
  Vec2 knock;   ///< The velocity that is left of those knocks.
};

/// The two halves of an `AgentInfo`, each of which can be read for all agents without jumping about in memory.
struct RosterBody {
  Body body;
  std::uint32_t place = 0;  ///< In the roster.
  KindId kind = 0;
  StateId state = 0;
};

struct RosterDetails {
  std::uint8_t jumps = 0;
  AgentId hunting = kNoAgent;
  std::uint32_t revision = 0;
  std::span<const float> values;  ///< It may be longer than the agent's kind needs.
  Allegiance allegiance;
};

}  // namespace drover
