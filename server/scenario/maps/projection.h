// How a map's grid lies in the picture that its editor draws.
#pragma once

#include "common/geometry/vec2.h"

namespace drover {

/// Pixels are those of the picture, counted from the first corner of the cell (0, 0): its top left corner, or on an
/// isometric map its top. There the cells' x runs down to the right, and their y down to the left.
struct Projection {
  Vec2 tile_pixels{1, 1};
  bool isometric = false;

  [[nodiscard]] Vec2 to_pixels(Vec2 cells) const {
    if (isometric) cells = Vec2{cells.x - cells.y, cells.x + cells.y} / 2;
    return {cells.x * tile_pixels.x, cells.y * tile_pixels.y};
  }

  [[nodiscard]] Vec2 to_cells(Vec2 pixels) const {
    const Vec2 tiles{pixels.x / tile_pixels.x, pixels.y / tile_pixels.y};
    return isometric ? Vec2{tiles.y + tiles.x, tiles.y - tiles.x} : tiles;
  }

  /// On an isometric map, an object's coordinates run along the grid, with a tile's height to a cell on both axes.
  [[nodiscard]] Vec2 from_object(Vec2 point) const { return isometric ? to_pixels(point / tile_pixels.y) : point; }
};

}  // namespace drover
