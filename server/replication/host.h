// What replication needs of whatever is running the game.
#pragma once

#include <cstdint>
#include <string>

#include "common/geometry/vec2.h"
#include "common/wire/traffic.h"
#include "drover/v1/command.pb.h"

namespace drover {

/// An action that has passed its rate limit.
struct PlayerAction {
  std::uint32_t player = 0;
  std::size_t index = 0;  ///< Into the world's actions.
  Vec2 aim;
  Time seen;  ///< When the frames that were on the player's screen were due.
};

/// These are called while the ReplicationServer is changing its own tables, so none may call back into it.
class Host {
 public:
  struct Joined {
    std::uint32_t player = 0;  ///< 0 if refused.
    std::string refusal;
  };

  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  virtual Joined join(const std::string& name) = 0;
  virtual void leave(std::uint32_t player) = 0;
  /// `wanted` is finite.
  virtual void move(std::uint32_t player, Vec2 wanted) = 0;
  virtual void act(const PlayerAction& action) = 0;
  /// From an admin, who is owed a reply.
  virtual void command(ConnectionId from, const v1::Command& command) = 0;
  [[nodiscard]] virtual Vec2 position_of(std::uint32_t player) const = 0;
};

}  // namespace drover
