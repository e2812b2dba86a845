#include "common/geometry/box_index.h"

#include <numeric>
#include <utility>

namespace drover {

BoxIndex::BoxIndex(std::span<const Box> boxes) {
  if (boxes.empty()) return;
  std::vector<std::uint32_t> items(boxes.size());
  std::iota(items.begin(), items.end(), 0U);
  nodes_.reserve(2 * boxes.size());
  add_subtree(boxes, items);
}

void BoxIndex::add_subtree(std::span<const Box> boxes, std::span<std::uint32_t> items) {
  Box bounds;
  Box centers;
  for (const std::uint32_t item : items) {
    bounds = bounds.including(boxes[item]);
    centers = centers.including(boxes[item].center());
  }
  nodes_.push_back({.box = bounds, .size = static_cast<std::uint32_t>(2 * items.size() - 1), .item = items.front()});
  if (items.size() == 1) return;

  // Ties go by index, so that every standard library builds the same tree.
  const bool wide = centers.size().x >= centers.size().y;
  const auto key = [&](std::uint32_t item) {
    const Vec2 center = boxes[item].center();
    return std::pair(wide ? center.x : center.y, item);
  };
  const std::size_t half = items.size() / 2;
  std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), {}, key);
  add_subtree(boxes, items.first(half));
  add_subtree(boxes, items.subspan(half));
}

}  // namespace drover
