#include "common/geometry/tile_map.h"

namespace drover {

std::optional<Capsule> TileMap::find_blocking_face(Vec2 from, Vec2 to, float radius, std::uint32_t label) const {
  constexpr float kRounding = 0.001F;
  const Vec2 move = to - from;
  const Box swept = Box::spanning(from, to).grown(radius + kRounding);
  const int top = std::max(index_of(swept.min.y), 0);
  const int bottom = std::min(index_of(swept.max.y), height_ - 1);
  const float slope = std::abs(move.y) > kRounding ? move.x / move.y : 0;
  std::optional<Capsule> blocker;
  // Row by row from the start, so that a wall nearby ends the search soon.
  for (int step = 0; step <= bottom - top && !blocker; ++step) {
    const int row = move.y >= 0 ? top + step : bottom - step;
    Box stretch = swept;
    stretch.min.y = stretch.max.y = corner(0, row).y + cell_size_ / 2;
    if (slope != 0) {
      const float middle = from.x + (stretch.min.y - from.y) * slope;
      const float half = std::abs(slope) * (cell_size_ / 2 + radius + kRounding) + radius + kRounding;
      stretch.min.x = std::max(swept.min.x, middle - half);
      stretch.max.x = std::min(swept.max.x, middle + half);
    }
    for_each_face(stretch, label, [&](const Capsule& face) {
      if (!blocker && first_touch(face, from, radius, move)) blocker = face;
    });
  }
  return blocker;
}

Capsule TileMap::whole_side(Capsule face) const {
  const Vec2 along = face.b - face.a;
  const Vec2 inward = -right_of(along) / 2;
  while (cost_at(face.b + along / 2 + inward) == kBlocked) face.b += along;
  while (cost_at(face.a - along / 2 + inward) == kBlocked) face.a -= along;
  return face;
}

}  // namespace drover
