#include "client/viewer/mesh.h"

#include "common/geometry/trigonometry.h"

namespace drover {

void Mesh::box(const Box& box, Rgba color) {
  quad(box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}, color);
}

void Mesh::line(Vec2 from, Vec2 to, float width, Rgba color) {
  const Vec2 along = normalize(to - from) * (width / 2);
  const Vec2 side = right_of(along);
  quad(from - along - side, to + along - side, to + along + side, from - along + side, color);
}

void Mesh::dashes(Vec2 from, Vec2 to, float width, Rgba color) {
  constexpr float kMaxDashes = 400;
  const float count = std::clamp(std::round(distance(from, to) / (6 * width)), 1.F, kMaxDashes);
  const Vec2 stride = (to - from) / count;
  for (int i = 0; static_cast<float>(i) < count; ++i) {
    const Vec2 start = from + stride * static_cast<float>(i);
    line(start, start + stride * 0.45F, width, color);
  }
}

Vec2 Mesh::arrowhead(Vec2 from, Vec2 to, float width, Rgba color) {
  const Vec2 head = truncate(to - from, 4.5F * width);
  triangle(to, to - head + right_of(head) * 0.45F, to - head - right_of(head) * 0.45F, color);
  return to - head;
}

void Mesh::arrow(Vec2 from, Vec2 to, float width, Rgba color) {
  line(from, arrowhead(from, to, width, color), width, color);
}

void Mesh::dashed_arrow(Vec2 from, Vec2 to, float width, Rgba color) {
  dashes(from, arrowhead(from, to, 1.3F * width, color), width, color);
}

void Mesh::disc(Vec2 center, float radius, Rgba color, int sides) {
  const Vec2 turn = direction_of(kFullTurn / static_cast<float>(sides));
  Vec2 arm{radius, 0};
  for (int i = 0; i < sides; ++i, arm = rotate(arm, turn))
    triangle(center, center + arm, center + rotate(arm, turn), color);
}

void Mesh::ring(Vec2 center, float radius, float width, Rgba color, int sides) {
  band(center, radius - width / 2, radius + width / 2, 0, kFullTurn, color, sides);
}

void Mesh::band(Vec2 center, float inner, float outer, float from, float to, Rgba color, int sides) {
  const float pieces = std::ceil(std::min((to - from) / kFullTurn, 1.F) * static_cast<float>(sides));
  Vec2 last = direction_of(from);
  for (int i = 1; static_cast<float>(i) <= pieces; ++i) {
    const Vec2 next = direction_of(std::lerp(from, to, static_cast<float>(i) / pieces));
    quad(center + last * inner, center + last * outer, center + next * outer, center + next * inner, color);
    last = next;
  }
}

/// Cuts the polygon into horizontal bands, at the height of each corner. No edges cross within a band, so they pair off
/// from left to right into trapezoids.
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
