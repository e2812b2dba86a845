// Coloured triangles in world coordinates, to be drawn in one batch.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "common/geometry/vec2.h"

namespace drover {

struct Rgba {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 255;

  static constexpr Rgba of(std::uint32_t rgb, float opacity = 1) {
    return {static_cast<std::uint8_t>(rgb >> 16U), static_cast<std::uint8_t>(rgb >> 8U), static_cast<std::uint8_t>(rgb),
            static_cast<std::uint8_t>(opacity * 255)};
  }
};

class Mesh {
 public:
  struct Vertex {
    Vec2 position;
    Rgba color;
    Vec2 unused_texture;  ///< Makes the layout SFML's own, so that nothing is copied.
  };

  void clear() { size_ = 0; }
  [[nodiscard]] std::span<const Vertex> vertices() const { return std::span(vertices_).first(size_); }

  /// Adds a shape's triangles, turned and scaled so that its +x becomes `axis`.
  void stamp(std::span<const Vec2> corners, Vec2 position, Vec2 axis, Rgba color) {
    if (size_ + corners.size() > vertices_.size()) vertices_.resize(2 * (size_ + corners.size()));
    auto vertex = vertices_.begin() + static_cast<std::ptrdiff_t>(std::exchange(size_, size_ + corners.size()));
    for (const Vec2 corner : corners) *vertex++ = {position + rotate(corner, axis), color};
  }
  void triangle(Vec2 a, Vec2 b, Vec2 c, Rgba color) { stamp(std::array{a, b, c}, {}, {1, 0}, color); }
  void quad(Vec2 a, Vec2 b, Vec2 c, Vec2 d, Rgba color) { stamp(std::array{a, b, c, a, c, d}, {}, {1, 0}, color); }
  void box(const Box& box, Rgba color);
  void line(Vec2 from, Vec2 to, float width, Rgba color);
  void dashes(Vec2 from, Vec2 to, float width, Rgba color);
  void arrow(Vec2 from, Vec2 to, float width, Rgba color);
  void dashed_arrow(Vec2 from, Vec2 to, float width, Rgba color);
  void disc(Vec2 center, float radius, Rgba color, int sides = 48);
  void ring(Vec2 center, float radius, float width, Rgba color, int sides = 96);
  /// The part of a ring between two radii, from the heading `from` to the greater heading `to`, in radians.
  void band(Vec2 center, float inner, float outer, float from, float to, Rgba color, int sides = 96);

 private:
  /// Draws an arrow's head, and returns where the arrow's shaft should end.
  Vec2 arrowhead(Vec2 from, Vec2 to, float width, Rgba color);

  std::vector<Vertex> vertices_;  ///< Never shrinks, so that a frame neither allocates nor clears.
  std::size_t size_ = 0;
};

/// Three corners for each triangle of a simple polygon, of either winding and perhaps concave.
std::vector<Vec2> triangulate(std::span<const Vec2> polygon);

}  // namespace drover
