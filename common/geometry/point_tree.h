// A k-d tree of points. It is slower to build than a PointGrid, and stays quick to search however the points are
// heaped.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/geometry/vec2.h"

namespace drover {

class PointTree {
 public:
  struct Point {
    Vec2 position;
    std::uint32_t id = 0;  ///< Different for each point.
    std::uint32_t payload = 0;
    std::uint32_t label = 0;  ///< A search can leave out, at once, a subtree whose points all have one label.
  };

  /// What is known of a subtree's points.
  struct Node {
    static constexpr std::uint32_t kMixed = ~0U;

    Box bounds;
    std::uint32_t lowest_id = ~0U;
    std::uint32_t label = kMixed;
  };

  explicit PointTree(std::vector<Point> points);

  /// Calls `visit(const Point&)`, roughly nearest to `from` first, and on a tie by rising id. Leaves out each subtree
  /// for which `is_hopeless(const Node&)`.
  template <typename Test, typename Visit>
  void search(Vec2 from, const Test& is_hopeless, const Visit& visit) const {
    if (!points_.empty()) search_below(1, points_, from, is_hopeless, visit);
  }

 private:
  static constexpr std::size_t kLeafSize = 8;

  void build(std::size_t node, std::span<Point> points);

  template <typename Test, typename Visit>
  void search_below(std::size_t node, std::span<const Point> points, Vec2 from, const Test& is_hopeless,
                    const Visit& visit) const {
    if (is_hopeless(nodes_[node])) return;
    if (points.size() <= kLeafSize) {
      for (const Point& point : points) visit(point);
      return;
    }
    const auto gap = [&](std::size_t child) { return length_squared(nodes_[child].bounds.clamp(from) - from); };
    const bool second_is_nearer = gap(2 * node + 1) < gap(2 * node);
    for (const bool second : {second_is_nearer, !second_is_nearer}) {
      const std::size_t half = points.size() / 2;
      search_below(2 * node + (second ? 1 : 0), second ? points.subspan(half) : points.first(half), from, is_hopeless,
                   visit);
    }
  }

  std::vector<Point> points_;
  std::vector<Node> nodes_;  ///< The children of node `i` are `2 * i` and `2 * i + 1`. Each has half of its points.
};

}  // namespace drover
