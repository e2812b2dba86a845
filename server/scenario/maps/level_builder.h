// Adds outlines to a level: as blocked cells where they fit the grid, and otherwise as obstacles.
#pragma once

#include "server/scenario/maps/level.h"
#include "server/scenario/maps/outline.h"

namespace drover {

class LevelBuilder {
 public:
  /// `origin` is the pixel at the first corner of the level's first cell.
  LevelBuilder(TileMap tiles, const Projection& projection, Vec2 origin)
      : level_{.tiles = std::move(tiles)}, projection_(projection), origin_(origin) {}

  /// Outlines are in pixels. The `add_` functions throw MapError.
  void add_solid(const Outline& outline);
  void add_cost(const Outline& outline, std::uint8_t cost);
  void add_place(const std::string& name, const Outline& outline);
  /// Faster forms of `add_solid` and `add_cost`, for an outline like a cell's, whose first corner is at this pixel.
  void add_solid_tile(Vec2 corner);
  void add_cost_tile(Vec2 corner, std::uint8_t cost);

  /// A `cost` property as a cell's cost. A value that cannot be one, such as a price in a shop, earns a warning.
  std::optional<std::uint8_t> read_cost(const boost::json::value* value);
  /// The index, row by row, of the cell under the middle of such a tile. Nothing if that is off the map.
  [[nodiscard]] std::optional<std::size_t> cell_of_tile(Vec2 corner) const;

  [[nodiscard]] Level& level() { return level_; }

 private:
  [[nodiscard]] Vec2 to_cells(Vec2 pixel) const { return projection_.to_cells(pixel - origin_); }
  [[nodiscard]] Obstacle to_shape(const Outline& outline) const;
  void set_cost(int x, int y, std::uint8_t cost);
  void count_painted_cells(const Box& bounds);

  Level level_;
  Projection projection_;
  Vec2 origin_;
  double cells_painted_ = 0;
};

}  // namespace drover
