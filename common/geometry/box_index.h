// Finds which of many boxes overlap a given one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/geometry/vec2.h"

namespace drover {

/// A bounding-volume tree, which unlike a grid suits any mix of long and tiny boxes.
class BoxIndex {
 public:
  BoxIndex() = default;
  explicit BoxIndex(std::span<const Box> boxes);

  [[nodiscard]] Box bounds() const { return nodes_.empty() ? Box{} : nodes_.front().box; }

  /// Calls `visit` with the index of each box that overlaps `area`. The order of the calls is deterministic.
  template <typename Visit>
  void for_each(const Box& area, Visit&& visit) const {
    for_each_if([&area](const Box& box) { return box.overlaps(area); }, visit);
  }

  /// Like `for_each`, with `test(Box)` in place of the overlap test. If a box passes `test`, every box that contains it
  /// must pass too.
  template <typename Test, typename Visit>
  void for_each_if(const Test& test, Visit&& visit) const {
    for (std::size_t i = 0; i < nodes_.size();) {
      const Node& node = nodes_[i];
      const bool passes = test(node.box);
      if (passes && node.size == 1) visit(node.item);
      i += passes ? 1 : node.size;
    }
  }

 private:
  /// Nodes lie in depth-first order, so skipping a subtree is one addition.
  struct Node {
    Box box;
    std::uint32_t size = 1;  ///< Nodes in its subtree, itself included.
    std::uint32_t item = 0;  ///< In a leaf, the index of its box.
  };

  void add_subtree(std::span<const Box> boxes, std::span<std::uint32_t> items);

  std::vector<Node> nodes_;
};

}  // namespace drover
