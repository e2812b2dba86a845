// Where a body of one radius can stand, as a lattice of nodes that planners search by eight neighbours.
//
// A node is open if the body has room there and on the way to any open neighbour. That alone would miss a gap that the
// body only just fits. So a node that is blocked between two walls is *shifted* toward the middle of the gap, if the
// body fits there. A shifted node and its neighbours are *irregular*: their links are tested one by one, and stored.
#pragma once

#include <array>
#include <optional>
#include <unordered_map>

#include "common/geometry/arena.h"
#include "server/sim/core/navigator.h"
#include "server/sim/systems/navigation/narrow_gaps.h"

namespace drover {

/// A search that cannot reach its goal ends at the node nearest to that goal. In that choice the node's distance from
/// the start counts too, divided by this, so that of two sides of a closed room the agent takes its own.
inline constexpr unsigned kOwnSideBias = 10;

class NavGrid {
 public:
  static constexpr unsigned kDirections = 8;
  /// A step's length, straight and diagonal. Their ratio is the square root of two to within 3e-7.
  static constexpr std::uint64_t kStraight = 985;
  static constexpr std::uint64_t kDiagonal = 1393;
  /// A step costs its length times the sum of its two nodes' costs, so this is one straight step on ordinary ground.
  static constexpr std::uint64_t kUnitCost = kStraight * 2 * TileMap::kOrdinary;

  /// The spacing and extent of a grid.
  struct Layout {
    Vec2 origin;  ///< The position of node (0, 0).
    float spacing = 1;
    int width = 0;
    int height = 0;

    friend bool operator==(const Layout&, const Layout&) = default;

    /// A layout that is about as fine as the body is wide, and reaches only as far as there is
    /// anything to go round. `shapes` bounds the obstacles that stand still, and any that are known to be coming.
    static Layout fitting(const Arena& arena, const Box& shapes, float radius);
  };

  NavGrid(const Arena& arena, const Layout& layout, float radius);
  /// A node for each cell, for a body that fits one.
  explicit NavGrid(const TileMap& cells);

  /// Updates the nodes after a change to the obstacles within `area`.
  void redraw(const Arena& arena, const Box& area);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] float radius() const { return radius_; }
  /// The number of nodes. That includes a blocked border, which spares the searches from checking bounds.
  [[nodiscard]] std::size_t size() const { return costs_.size(); }

  [[nodiscard]] Node node(int x, int y) const { return static_cast<Node>((y + 1) * stride() + x + 1); }
  [[nodiscard]] std::uint8_t cost(Node node) const { return costs_[node]; }
  [[nodiscard]] Vec2 position(Node node) const {
    return is_irregular(node) ? irregular_.at(node).point.position : lattice_point(node);
  }
  [[nodiscard]] bool covers(Vec2 point) const {
    return Box{layout_.origin, position(layout_.width - 1, layout_.height - 1)}.grown(layout_.spacing).contains(point);
  }
  /// The nearest node, blocked or not.
  [[nodiscard]] Node node_at(Vec2 point) const { return node(column_of(point.x), row_of(point.y)); }
  /// The nearest open node that is close to `point` with no wall between the two.
  [[nodiscard]] std::optional<Node> entry_node(const Arena& arena, Vec2 point) const;

  /// Directions 0 to 3 are straight and 4 to 7 diagonal. `direction ^ 2` is the opposite.
  [[nodiscard]] Node step(Node from, unsigned direction) const { return from + steps_[direction]; }

  /// Calls `visit(to, direction, length)` for each open neighbour that can be reached without cutting a corner.
  template <typename Visit>
  void for_each_neighbor(Node from, Visit&& visit) const {
    if (is_irregular(from)) [[unlikely]] {
      for (unsigned way = 0, links = irregular_.at(from).links; way < kDirections; ++way) {
        if (((links >> way) & 1U) != 0) visit(step(from, way), way, way < 4 ? kStraight : kDiagonal);
      }
      return;
    }
    std::array<bool, 4> open{};
    for (unsigned way = 0; way < 4; ++way) open[way] = costs_[step(from, way)] != TileMap::kBlocked;
    for (unsigned way = 0; way < 4; ++way) {
      if (!open[way]) continue;
      visit(step(from, way), way, kStraight);
      if (open[(way + 1) % 4] && costs_[step(from, way + 4)] != TileMap::kBlocked)
        visit(step(from, way + 4), way + 4, kDiagonal);
    }
  }

  /// Calls `visit(node, position)` for the nodes nearest to the points of `area`.
  template <typename Visit>
  void for_each_node(const Box& area, const Visit& visit) const {
    const int right = column_of(area.max.x);
    for (int y = row_of(area.min.y), bottom = row_of(area.max.y); y <= bottom; ++y) {
      for (int x = column_of(area.min.x); x <= right; ++x) visit(node(x, y), position(x, y));
    }
  }

  /// A lower bound on the cost of any way between the two nodes.
  [[nodiscard]] std::uint64_t least_cost(Node from, Node to) const;
  [[nodiscard]] std::uint8_t cheapest() const { return cheapest_; }
  /// Whether some ground is dearer than other ground.
  [[nodiscard]] bool has_terrain() const { return has_terrain_; }
  /// The cost of a straight line, in metres of ordinary ground.
  [[nodiscard]] float terrain_cost(Vec2 from, Vec2 to) const;

 private:
  struct IrregularNode {
    GapPoint point;
    std::uint8_t links = 0;  ///< A bit for each direction.
  };

  [[nodiscard]] bool is_irregular(Node node) const { return !irregular_.empty() && is_irregular_[node]; }
  [[nodiscard]] bool is_shifted(Node node) const {
    return is_irregular(node) && irregular_.at(node).point.axis != Vec2{};
  }
  [[nodiscard]] Vec2 lattice_point(Node node) const {
    return position(static_cast<int>(node % stride()) - 1, static_cast<int>(node / stride()) - 1);
  }
  [[nodiscard]] int stride() const { return layout_.width + 2; }
  [[nodiscard]] Vec2 position(int x, int y) const {
    return layout_.origin + Vec2{static_cast<float>(x), static_cast<float>(y)} * layout_.spacing;
  }
  [[nodiscard]] int nearest_index(float offset, int count) const {
    return static_cast<int>(std::clamp(offset / layout_.spacing + 0.5F, 0.F, static_cast<float>(count - 1)));
  }
  [[nodiscard]] int column_of(float x) const { return nearest_index(x - layout_.origin.x, layout_.width); }
  [[nodiscard]] int row_of(float y) const { return nearest_index(y - layout_.origin.y, layout_.height); }

  /// Calls `visit(node, position)` for the nodes of `area` that may be within `reach` of the capsule.
  template <typename Visit>
  void for_each_node_near(const Capsule& capsule, float reach, const Box& area, const Visit& visit) const;
  void draw_ground(const Arena& arena, const Box& area);
  void unshift(const Box& area);
  void shift_into_gaps(const Arena& arena, std::vector<Node> candidates);
  void link_irregular_nodes(const Arena& arena, const Box& area);
  [[nodiscard]] bool is_linked(const Arena& arena, Node from, unsigned direction) const;
  void allocate(const TileMap* tiles);

  Layout layout_;
  float radius_ = 0;
  std::vector<std::uint8_t> costs_;
  std::unordered_map<Node, IrregularNode> irregular_;  ///< Never iterated, so its order cannot change a result.
  std::vector<bool> is_irregular_;                     ///< By node. It is empty until a node is shifted.
  std::array<Node, kDirections> steps_{};
  std::uint8_t cheapest_ = TileMap::kOrdinary;
  bool has_terrain_ = false;
};

}  // namespace drover
