// Players with no client, who join a match, wander, and do its actions.
#pragma once

#include "server/match/match.h"

namespace drover {

class StandIns {
 public:
  explicit StandIns(Match& match) : match_(match) {}

  /// Returns why the rules or the world have refused the player, if they have.
  std::optional<std::string> join();
  /// Call this before each step. Each player does each action once a second, or less often if its rate is lower.
  void play();

 private:
  struct Player {
    AgentId id = kNoAgent;
    float course = 0;  ///< In radians.
  };

  void wander(Player& player, Vec2 position);
  void act(AgentId player, const ActionDefinition& action, std::uint64_t round);

  Match& match_;
  std::vector<Player> players_;
  std::size_t joins_ = 0;
};

}  // namespace drover
