// What replication needs of whatever is running the game.
#pragma once

#include <cstdint>
#include <string>

#include "common/geometry/vec2.h"

namespace drover {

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

  virtual Joined join() = 0;
  virtual void leave(std::uint32_t player) = 0;
  /// `wanted` is finite.
  virtual void move(std::uint32_t player, Vec2 wanted) = 0;
  [[nodiscard]] virtual Vec2 position_of(std::uint32_t player) const = 0;
};

}  // namespace drover
