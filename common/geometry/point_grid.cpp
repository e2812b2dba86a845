#include "common/geometry/point_grid.h"

#include <numeric>

namespace drover {

void PointGrid::build(std::span<const float> x, std::span<const float> y, float strip_height) {
  const auto count = static_cast<std::uint32_t>(x.size());
  cells_.resize(count);
  order_.resize(count);
  bounds_ = {};
  if (count == 0) return;
  lay_strips(x, y, strip_height);

  // Counts sit two places on, so that placing the points leaves each cell's start where it belongs.
  starts_.assign(count + 2, 0);
  // Finding cells and counting them are separate loops: a store whose address takes long to work out holds up loads.
  for (std::uint32_t i = 0; i < count; ++i) cells_[i] = strips_[cells_[i]].cell_of(x[i]);
  for (const std::uint32_t cell : cells_) ++starts_[cell + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::uint32_t i = 0; i < count; ++i) order_[starts_[cells_[i] + 1]++] = i;
}

/// Leaves each point's strip in `cells_`.
void PointGrid::lay_strips(std::span<const float> x, std::span<const float> y, float strip_height) {
  Box bounds;
  for (std::size_t i = 0; i < x.size(); ++i) bounds = bounds.including(Vec2{x[i], y[i]});
  bounds_ = bounds;

  constexpr float kLeast = 0.01F;  // metres; keeps the scales finite when points coincide
  const auto count = static_cast<float>(x.size());
  const Vec2 size = bounds.size();
  if (strip_height == 0) strip_height = std::sqrt(2 * size.x * size.y / count);
  strip_height_ = std::max({strip_height, size.y / count, kLeast});
  strips_per_metre_ = 1 / strip_height_;
  strips_.assign(static_cast<std::size_t>(size.y * strips_per_metre_) + 1, {});

  for (std::size_t i = 0; i < y.size(); ++i) cells_[i] = strip_of(y[i]);
  for (std::size_t i = 0; i < x.size(); ++i) {
    Strip& strip = strips_[cells_[i]];
    strip.left = std::min(strip.left, x[i]);
    strip.right = std::max(strip.right, x[i]);
    ++strip.cells;
  }
  std::uint32_t cells = 0;
  for (Strip& strip : strips_) {
    if (strip.cells == 0) continue;
    strip.first_cell = cells;
    strip.right = std::max(strip.right, strip.left + kLeast);
    strip.cells_per_metre = static_cast<float>(strip.cells) / (strip.right - strip.left);
    cells += strip.cells;
  }
}

}  // namespace drover
