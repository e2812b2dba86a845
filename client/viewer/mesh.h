// Coloured triangles in world coordinates, to be drawn in one batch.
#pragma once

#include <cstdint>
#include <span>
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

  void clear() { vertices_.clear(); }
  [[nodiscard]] std::span<const Vertex> vertices() const { return vertices_; }

  void triangle(Vec2 a, Vec2 b, Vec2 c, Rgba color) {
    vertices_.insert(vertices_.end(), {{a, color}, {b, color}, {c, color}});
  }
  void quad(Vec2 a, Vec2 b, Vec2 c, Vec2 d, Rgba color);
  void box(const Box& box, Rgba color);
  void line(Vec2 from, Vec2 to, float width, Rgba color);
  void disc(Vec2 center, float radius, Rgba color, int sides = 48);
  void ring(Vec2 center, float radius, float width, Rgba color);

 private:
  std::vector<Vertex> vertices_;
};

/// Three corners for each triangle of a simple polygon, of either winding and perhaps concave.
std::vector<Vec2> triangulate(std::span<const Vec2> polygon);

}  // namespace drover
