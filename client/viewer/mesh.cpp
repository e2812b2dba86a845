#include "client/viewer/mesh.h"

#include "common/geometry/trigonometry.h"

namespace drover {
namespace {

Vec2 spoke(int index, int sides) {
  return direction_of(kFullTurn * static_cast<float>(index) / static_cast<float>(sides));
}

}  // namespace

void Mesh::quad(Vec2 a, Vec2 b, Vec2 c, Vec2 d, Rgba color) {
  triangle(a, b, c, color);
  triangle(a, c, d, color);
}

void Mesh::box(const Box& box, Rgba color) {
  quad(box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}, color);
}

void Mesh::line(Vec2 from, Vec2 to, float width, Rgba color) {
  const Vec2 along = normalize(to - from) * (width / 2);
  const Vec2 side = right_of(along);
  quad(from - along - side, to + along - side, to + along + side, from - along + side, color);
}

void Mesh::disc(Vec2 center, float radius, Rgba color, int sides) {
  const Vec2 turn = spoke(1, sides);
  Vec2 arm{radius, 0};
  for (int i = 0; i < sides; ++i, arm = rotate(arm, turn))
    triangle(center, center + arm, center + rotate(arm, turn), color);
}

void Mesh::ring(Vec2 center, float radius, float width, Rgba color) {
  constexpr int kSides = 96;
  const float inner = radius - width / 2;
  const float outer = radius + width / 2;
  for (int i = 0; i < kSides; ++i) {
    const Vec2 from = spoke(i, kSides);
    const Vec2 to = spoke(i + 1, kSides);
    quad(center + from * inner, center + from * outer, center + to * outer, center + to * inner, color);
  }
}

/// Cuts it into bands at the height of each corner. Within a band no edges cross, so they pair off from left to right.
std::vector<Vec2> triangulate(std::span<const Vec2> polygon) {
  struct Edge {
    Vec2 top;
    Vec2 bottom;

    [[nodiscard]] Vec2 at(float y) const { return {std::lerp(top.x, bottom.x, (y - top.y) / (bottom.y - top.y)), y}; }
  };
  std::vector<Edge> edges;
  std::vector<float> heights;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec2 a = polygon[i];
    const Vec2 b = polygon[(i + 1) % polygon.size()];
    heights.push_back(a.y);
    edges.push_back(a.y < b.y ? Edge{a, b} : Edge{b, a});
  }
  std::ranges::sort(heights);
  std::ranges::sort(edges, {}, [](const Edge& edge) { return edge.top.y; });

  std::vector<Vec2> corners;
  std::vector<Edge> active;
  auto next = edges.begin();
  for (std::size_t band = 0; band + 1 < heights.size(); ++band) {
    const float top = heights[band];
    const float bottom = heights[band + 1];
    if (top == bottom) continue;
    for (; next != edges.end() && next->top.y <= top; ++next) active.push_back(*next);
    std::erase_if(active, [top](const Edge& edge) { return edge.bottom.y <= top; });
    std::ranges::sort(active, {}, [&](const Edge& edge) { return edge.at(top).x + edge.at(bottom).x; });
    for (std::size_t i = 0; i + 1 < active.size(); i += 2) {
      const Edge& left = active[i];
      const Edge& right = active[i + 1];
      corners.insert(corners.end(),
                     {left.at(top), right.at(top), right.at(bottom), left.at(top), right.at(bottom), left.at(bottom)});
    }
  }
  return corners;
}

}  // namespace drover
