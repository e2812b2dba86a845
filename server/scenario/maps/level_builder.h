// Adds Tiled's outlines to a level: as blocked cells where they fit the grid, and otherwise as obstacles.
#pragma once

#include "server/scenario/maps/level.h"
#include "server/scenario/maps/tiled_document.h"

namespace drover {

struct Outline {
  std::vector<Vec2> points;  ///< A point object has just one.
  bool closed = false;
  bool drawn = false;  ///< A polygon or polyline, which can also serve as a path.
  bool round = false;

  /// The outline of an object that is not a tile, in its layer's pixels, with the object's position and rotation
  /// applied.
  static Outline of_object(const TiledNode& object);
  static Outline of_box(const Box& box) {
    return {{box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}}, true};
  }

  template <typename Move>
  [[nodiscard]] Outline moved(const Move& move) const {
    Outline result = *this;
    for (Vec2& point : result.points) point = move(point);
    return result;
  }
};

/// Takes a point from an object's own frame to its layer's, by its position and rotation.
Vec2 place_in_layer(const TiledNode& object, Vec2 point);

class LevelBuilder {
 public:
  /// `origin` is the pixel at the top left of the level's first cell.
  LevelBuilder(TileMap tiles, Vec2 tile_pixels, Vec2 origin)
      : level_{.tiles = std::move(tiles)}, tile_pixels_(tile_pixels), origin_(origin) {}

  /// Outlines are in pixels. The `add_` functions throw MapError.
  void add_solid(const Outline& outline);
  void add_cost(const Outline& outline, double cost);
  void add_place(const std::string& name, const Outline& outline);
  /// Faster forms of `add_solid` and `add_cost`, for a box the size of one tile.
  void add_solid_tile(Vec2 corner);
  void add_cost_tile(Vec2 corner, double cost);

  [[nodiscard]] Level& level() { return level_; }

 private:
  [[nodiscard]] Vec2 to_cells(Vec2 pixel) const {
    return {(pixel.x - origin_.x) / tile_pixels_.x, (pixel.y - origin_.y) / tile_pixels_.y};
  }
  [[nodiscard]] Obstacle to_shape(const Outline& outline) const;
  void set_cost(int x, int y, double cost);
  void count_painted_cells(const Box& bounds);

  Level level_;
  Vec2 tile_pixels_;
  Vec2 origin_;
  double cells_painted_ = 0;
};

}  // namespace drover
