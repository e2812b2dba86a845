#include "common/geometry/tile_map.h"

namespace drover {

bool TileMap::is_open(Vec2 from, Vec2 to, float radius) const {
  constexpr float kRounding = 0.001F;
  const Vec2 move = to - from;
  const Box swept = Box::spanning(from, to).grown(radius + kRounding);
  const int top = std::max(index_of(swept.min.y), 0);
  const int bottom = std::min(index_of(swept.max.y), height_ - 1);
  const float slope = std::abs(move.y) > kRounding ? move.x / move.y : 0;
  bool open = true;
  // Row by row from the start, so that a wall nearby ends the search soon.
  for (int step = 0; step <= bottom - top && open; ++step) {
    const int row = move.y >= 0 ? top + step : bottom - step;
    Box stretch = swept;
    stretch.min.y = stretch.max.y = corner(0, row).y + cell_size_ / 2;
    if (slope != 0) {
      const float middle = from.x + (stretch.min.y - from.y) * slope;
      const float half = std::abs(slope) * (cell_size_ / 2 + radius + kRounding) + radius + kRounding;
      stretch.min.x = std::max(swept.min.x, middle - half);
      stretch.max.x = std::min(swept.max.x, middle + half);
    }
    for_each_face(stretch, 0, [&](const Capsule& face) { open = open && !first_touch(face, from, radius, move); });
  }
  return open;
}

}  // namespace drover
