// Turns the position that a player asks for into a move. The server applies inputs by this rule, and clients predict by
// it.
#pragma once

#include "common/geometry/arena.h"

namespace drover {

struct Walk {
  Vec2 position;
  float spent = 0;  ///< How much of the allowance was used, in metres.
  bool wrapped = false;
};

/// Moves toward `wanted` by at most `allowance` metres, sliding along walls. If `wanted` is within the allowance and no
/// wall is in the way, the result is exactly `wanted`, bit for bit.
inline Walk walk_toward(const Arena& arena, Vec2 from, float radius, Vec2 wanted, float allowance) {
  constexpr float kRounding = 0.001F;
  const Box sane = Box{{}, arena.size()}.grown(1e6F);  // so that squaring the move cannot overflow
  const Vec2 wish = arena.offset(from, sane.clamp(wanted));
  const Vec2 move = truncate(wish, allowance);
  const Slide slide = arena.slide(from, radius, move);
  const bool reached = move == wish && distance(slide.position, wanted) < kRounding && arena.is_clear(wanted, radius);
  return {reached ? wanted : slide.position, length(move), slide.wrapped};
}

}  // namespace drover
