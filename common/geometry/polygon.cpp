#include "common/geometry/polygon.h"

#include "common/geometry/box_index.h"

namespace drover {
namespace {

Vec2 after(std::span<const Vec2> polygon, std::size_t corner) { return polygon[(corner + 1) % polygon.size()]; }

/// Where the segments ab and cd cross. An end that lies on the other segment's line counts as being on its negative
/// side, so a crossing through a polygon's corner is found on just one of the corner's two edges.
std::optional<Vec2> crossing(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
  const float side_a = cross(d - c, a - c);
  const float side_b = cross(d - c, b - c);
  if ((side_a > 0) == (side_b > 0) || (cross(b - a, c - a) > 0) == (cross(b - a, d - a) > 0)) return std::nullopt;
  return lerp(a, b, side_a / (side_a - side_b));
}

}  // namespace

Box bounds_of(std::span<const Vec2> points) {
  Box bounds;
  for (const Vec2 point : points) bounds = bounds.including(point);
  return bounds;
}

std::vector<Vec2> without_repeats(std::span<const Vec2> points, bool closed) {
  const auto same = [](Vec2 a, Vec2 b) { return distance(a, b) < 0.001F; };
  std::vector<Vec2> kept;
  for (const Vec2 point : points) {
    if (kept.empty() || !same(kept.back(), point)) kept.push_back(point);
  }
  while (closed && kept.size() > 1 && same(kept.back(), kept.front())) kept.pop_back();
  return kept;
}

float signed_area(std::span<const Vec2> polygon) {
  float twice = 0;
  for (std::size_t i = 0; i < polygon.size(); ++i)
    twice += cross(polygon[i] - polygon[0], after(polygon, i) - polygon[0]);
  return twice / 2;
}

bool encloses(std::span<const Vec2> polygon, Vec2 point) {
  bool inside = false;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    if (passes_right_of(polygon[i], after(polygon, i), point)) inside = !inside;
  }
  return inside;
}

std::optional<Vec2> find_self_crossing(std::span<const Vec2> polygon) {
  std::vector<Box> edges(polygon.size());
  for (std::size_t i = 0; i < polygon.size(); ++i) edges[i] = Box::spanning(polygon[i], after(polygon, i));
  const BoxIndex index(edges);
  std::optional<Vec2> found;
  for (std::size_t i = 0; i < polygon.size() && !found; ++i) {
    index.for_each(edges[i], [&](std::size_t other) {
      const bool adjoins = other == i + 1 || (other + 1) % polygon.size() == i;
      if (other > i && !adjoins && !found) {
        found = crossing(polygon[i], after(polygon, i), polygon[other], after(polygon, other));
      }
    });
  }
  return found;
}

}  // namespace drover
