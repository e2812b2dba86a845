#include "common/geometry/point_tree.h"

#include <bit>
#include <utility>

namespace drover {

PointTree::PointTree(std::vector<Point> points)
    : points_(std::move(points)), nodes_(2 * std::bit_ceil(points_.size() / kLeafSize + 1)) {
  build(1, points_);
}

void PointTree::build(std::size_t node, std::span<Point> points) {
  Node& own = nodes_[node];
  if (!points.empty()) own.label = points.front().label;
  for (const Point& point : points) {
    own = {own.bounds.including(point.position), std::min(own.lowest_id, point.id),
           point.label == own.label ? own.label : Node::kMixed};
  }
  if (points.size() <= kLeafSize) return;
  const bool wide = own.bounds.size().x >= own.bounds.size().y;
  const std::size_t half = points.size() / 2;
  std::ranges::nth_element(points, points.begin() + static_cast<std::ptrdiff_t>(half), {}, [wide](const Point& point) {
    return std::pair(wide ? point.position.x : point.position.y, point.id);
  });
  build(2 * node, points.first(half));
  build(2 * node + 1, points.subspan(half));
}

}  // namespace drover
