// A level as a grid of square cells, each either blocked or with a cost to cross.
#pragma once

#include <cstdint>
#include <vector>

#include "common/geometry/capsule.h"

namespace drover {

class TileMap {
 public:
  static constexpr int kMaxSideCells = 4096;
  /// Costs are held in quarters, so a cell costs from 0.25 to 63.75 times as much as ordinary ground.
  static constexpr std::uint8_t kBlocked = 0;
  static constexpr std::uint8_t kOrdinary = 4;

  TileMap(int width, int height, float cell_size)
      : width_(width),
        height_(height),
        cell_size_(cell_size),
        costs_(static_cast<std::size_t>(width) * height, kOrdinary) {}

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] float cell_size() const { return cell_size_; }
  [[nodiscard]] Vec2 size() const { return corner(width_, height_); }

  [[nodiscard]] bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width_ && y < height_; }
  /// Cells outside the map count as ordinary ground.
  [[nodiscard]] std::uint8_t cost(int x, int y) const {
    return contains(x, y) ? costs_[static_cast<std::size_t>(y) * width_ + x] : kOrdinary;
  }
  [[nodiscard]] bool is_blocked(int x, int y) const { return cost(x, y) == kBlocked; }
  void set_cost(int x, int y, std::uint8_t quarters) {
    if (contains(x, y)) costs_[static_cast<std::size_t>(y) * width_ + x] = quarters;
  }
  /// Row by row from the top.
  [[nodiscard]] const std::vector<std::uint8_t>& costs() const { return costs_; }

  /// The top left corner of a cell.
  [[nodiscard]] Vec2 corner(int x, int y) const {
    return Vec2{static_cast<float>(x), static_cast<float>(y)} * cell_size_;
  }
  /// The column or row that holds a coordinate. A coordinate outside the map gives an index outside the map.
  [[nodiscard]] int index_of(float metres) const {
    return static_cast<int>(std::clamp(metres / cell_size_ + 1, 0.F, kMaxSideCells + 1.F)) - 1;
  }
  [[nodiscard]] std::uint8_t cost_at(Vec2 point) const { return cost(index_of(point.x), index_of(point.y)); }

  /// Calls `visit(x, y)` for each cell of the map that `area` touches.
  template <typename Visit>
  void for_each_cell(const Box& area, Visit&& visit) const {
    const int left = std::max(index_of(area.min.x), 0);
    const int right = std::min(index_of(area.max.x), width_ - 1);
    for (int y = std::max(index_of(area.min.y), 0), bottom = std::min(index_of(area.max.y), height_ - 1); y <= bottom;
         ++y) {
      for (int x = left; x <= right; ++x) visit(x, y);
    }
  }

  /// Calls `visit(const Capsule&)` for each side of a blocked cell in `area` that faces an open cell.
  template <typename Visit>
  void for_each_face(const Box& area, std::uint32_t label, Visit&& visit) const {
    for_each_cell(area, [&](int x, int y) {
      if (costs_[static_cast<std::size_t>(y) * width_ + x] != kBlocked) return;
      if (!is_blocked(x, y - 1)) visit(Capsule{.a = corner(x + 1, y), .b = corner(x, y), .obstacle = label});
      if (!is_blocked(x + 1, y)) visit(Capsule{.a = corner(x + 1, y + 1), .b = corner(x + 1, y), .obstacle = label});
      if (!is_blocked(x, y + 1)) visit(Capsule{.a = corner(x, y + 1), .b = corner(x + 1, y + 1), .obstacle = label});
      if (!is_blocked(x - 1, y)) visit(Capsule{.a = corner(x, y), .b = corner(x, y + 1), .obstacle = label});
    });
  }

  /// Whether a disc can go straight from one point to the other. The time taken is proportional to the line's length,
  /// and not to the area of its bounding box.
  [[nodiscard]] bool is_open(Vec2 from, Vec2 to, float radius) const {
    return !find_blocking_face(from, to, radius, 0);
  }
  /// The same search, for a face that is in the way.
  [[nodiscard]] std::optional<Capsule> find_blocking_face(Vec2 from, Vec2 to, float radius, std::uint32_t label) const;
  /// The face, made as long as the straight run of blocked cells that it belongs to.
  [[nodiscard]] Capsule whole_side(Capsule face) const;

  /// Calls `visit(Box, cost)` for each horizontal run of cells of equal cost within `area`. Skips ordinary ground.
  template <typename Visit>
  void for_each_run(const Box& area, Visit&& visit) const {
    const int left = index_of(area.min.x);
    const int right = index_of(area.max.x);
    for_each_cell(area, [&](int x, int y) {
      const std::uint8_t here = cost(x, y);
      if (here == kOrdinary || (x > left && cost(x - 1, y) == here)) return;
      int end = x + 1;
      while (end <= right && cost(end, y) == here) ++end;
      visit(Box{corner(x, y), corner(end, y + 1)}, here);
    });
  }

 private:
  int width_;
  int height_;
  float cell_size_;
  std::vector<std::uint8_t> costs_;
};

}  // namespace drover
