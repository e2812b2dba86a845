#include "common/geometry/obstacle.h"

#include "common/geometry/polygon.h"

namespace drover {

Box Obstacle::bounds() const { return bounds_of(points).grown(radius); }

bool Obstacle::covers(Vec2 point) const {
  return shape == Shape::kPolygon ? encloses(points, point) : distance(points.front(), point) < radius;
}

void Obstacle::add_outline(std::uint32_t index, std::vector<Capsule>& capsules) const {
  const std::size_t edges = shape == Shape::kWall ? points.size() - 1 : points.size();
  for (std::size_t i = 0; i < edges; ++i) {
    capsules.push_back({.a = points[i], .b = points[(i + 1) % points.size()], .radius = radius, .obstacle = index});
  }
}

}  // namespace drover
