// Writes a picture of a part of the world as SVG.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "common/geometry/obstacle.h"
#include "server/sim/definition/definition.h"

namespace drover {

class Svg {
 public:
  /// Shows `view`, in metres, under a strip for the legend.
  explicit Svg(const Box& view);

  /// How many metres a pixel covers.
  [[nodiscard]] float pixel() const { return 1 / scale_; }

  /// `style` is SVG attributes, and is trusted.
  void line(std::span<const Vec2> points, std::string_view style);
  void polygon(std::span<const Vec2> points, std::string_view style);
  void circle(Vec2 center, float radius, std::string_view style);
  void obstacle(const Obstacle& obstacle);
  void box(const Box& box, std::string_view style);
  /// The ground of a world of this size, with the cells of its map if it has one.
  void ground(Vec2 size, const TileMap* tiles);
  void path(const PathDefinition& path);
  void text(Vec2 place, std::string_view words);

  /// Adds an entry to the legend, if there is room.
  void label(std::string_view text, Color color);

  /// The whole document, with a scale bar and `caption` along the bottom.
  [[nodiscard]] std::string finish(std::string_view caption) const;

 private:
  [[nodiscard]] std::string coordinates(std::span<const Vec2> points) const;

  Box view_;
  float scale_;
  float legend_x_ = 0;
  std::string shapes_;
  std::string legend_;
};

std::string css(Color color);

}  // namespace drover
