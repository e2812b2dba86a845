// A spatial index that sorts points into cells, so that the points near a place form a few contiguous runs.
//
// The points' bounding box is cut into horizontal strips of equal height. Each strip is cut into as many equal cells as
// it has points, across only the width that those points cover. Memory is therefore proportional to the number of
// points, and cells stay small when a huge world holds a few tight crowds.
//
// `build` is a counting sort in four passes. The points are divided into chunks, one for each job:
// 1. Find each point's strip, and each chunk's count and x range in every strip.
// 2. Merge the chunks' figures, which fixes each strip's width and first cell.
// 3. Find each point's cell.
// 4. Sort the points of each strip by cell.
//
// Invariants:
// - Cells are numbered strip by strip, from left to right, so adjacent cells of a strip form one run of `order()`.
// - A strip has as many cells as points, so its first cell's number is also its first position in `order()`. Strips can
//   thus be sorted independently.
// - The points of a cell keep their input order, so the result does not depend on the number of threads.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/geometry/vec2.h"
#include "common/jobs/parallel_for.h"

namespace drover {

/// Call `build`, and then query. The grid keeps indices only, and not the points.
class PointGrid {
 public:
  /// The half-open range of positions [begin, end) in `order()`.
  struct Run {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };

  /// Sorts the points. `strip_height` is a hint, and is best near the usual search radius; 0 picks a height from the
  /// points' density.
  void build(std::span<const float> x, std::span<const float> y, float strip_height = 0,
             const ParallelFor& parallel_for = {});

  /// The points' indices, as given to `build`, sorted by cell.
  [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }

  /// Calls `visit(Run)`, in rising order, with runs that together hold every point in `box`. The runs may also hold
  /// points outside the box.
  template <typename Visit>
  void for_each_run(const Box& box, Visit&& visit) const {
    if (!box.overlaps(bounds_)) return;
    for (int i = strip_of(box.min.y), last = strip_of(box.max.y); i <= last; ++i) {
      const Strip& strip = strips_[i];
      if (box.max.x < strip.left || box.min.x > strip.right) continue;
      visit(Run{starts_[strip.cell_of(box.min.x)], starts_[strip.cell_of(box.max.x) + 1]});
    }
  }

  /// A nearest-neighbour search: visits the cells that overlap `box`, working outward from `from`. `offer(Run)`
  /// examines one cell and returns the best squared distance so far, which starts as `best_squared`. Cells that lie
  /// farther away than the best distance are skipped.
  template <typename Offer>
  void search_outward(Vec2 from, const Box& box, float best_squared, Offer&& offer) const {
    if (!box.overlaps(bounds_)) return;
    const int first = strip_of(box.min.y);
    const int last = strip_of(box.max.y);
    const int home = std::clamp(strip_of(from.y), first, last);
    for (int step = 0;; ++step) {
      bool searched = false;
      for (const int i : {home + step, home - step - 1}) {
        if (i < first || i > last) continue;
        const float top = bounds_.min.y + static_cast<float>(i) * strip_height_;
        const float gap_squared = square(std::max(gap(from.y, top, top + strip_height_) - kRounding, 0.F));
        if (gap_squared > best_squared) continue;
        searched = true;
        search_strip(strips_[i], from.x, box, gap_squared, best_squared, offer);
      }
      if (!searched) return;
    }
  }

 private:
  /// An upper bound on the rounding error in a cell's computed edge, in metres.
  static constexpr float kRounding = 0.002F;

  struct Strip {
    float left = kUnlimited;
    float right = -kUnlimited;
    float cells_per_metre = 0;
    std::uint32_t first_cell = 0;
    std::uint32_t cells = 0;

    [[nodiscard]] std::uint32_t cell_of(float x) const {
      const auto cell = static_cast<std::uint32_t>((std::clamp(x, left, right) - left) * cells_per_metre);
      return first_cell + std::min(cell, cells - 1);
    }
  };

  /// The points that one chunk has in one strip.
  struct StripStats {
    float left = kUnlimited;
    float right = -kUnlimited;
    Run indices{~0U, 0};  ///< A range of input indices that includes all of those points.
    std::uint32_t count = 0;
  };

  static float gap(float value, float low, float high) { return std::max({low - value, value - high, 0.F}); }

  [[nodiscard]] int strip_of(float y) const {
    const auto strip =
        static_cast<int>((std::clamp(y, bounds_.min.y, bounds_.max.y) - bounds_.min.y) * strips_per_metre_);
    return std::min(strip, static_cast<int>(strips_.size()) - 1);
  }

  template <typename Offer>
  void search_strip(const Strip& strip, float x, const Box& box, float gap_squared, float& best_squared,
                    Offer& offer) const {
    if (box.max.x < strip.left || box.min.x > strip.right) return;
    const float width = (strip.right - strip.left) / static_cast<float>(strip.cells);
    const auto is_too_far = [&](std::uint32_t cell) {
      const float left = strip.left + static_cast<float>(cell - strip.first_cell) * width;
      return square(std::max(gap(x, left, left + width) - kRounding, 0.F)) + gap_squared > best_squared;
    };
    const auto search_cell = [&](std::uint32_t cell) { best_squared = offer(Run{starts_[cell], starts_[cell + 1]}); };
    const std::uint32_t first = strip.cell_of(box.min.x);
    const std::uint32_t last = strip.cell_of(box.max.x);
    const std::uint32_t home = std::clamp(strip.cell_of(x), first, last);
    for (std::uint32_t cell = home; cell <= last; ++cell) {
      if (is_too_far(cell)) break;
      search_cell(cell);
    }
    for (std::uint32_t cell = home; cell > first; --cell) {
      if (is_too_far(cell - 1)) break;
      search_cell(cell - 1);
    }
  }

  [[nodiscard]] std::span<StripStats> stats_of(std::size_t chunk) {
    return std::span(stats_).subspan(chunk * strips_.size(), strips_.size());
  }

  void lay_strips(float strip_height);
  void gather_stats(std::span<const float> x, std::span<const float> y, Run points, std::size_t chunk);
  void cut_strips(std::size_t chunks);
  void sort_strips(Run first_cells, std::size_t chunks);

  Box bounds_;
  float strip_height_ = 1;
  float strips_per_metre_ = 1;
  std::vector<Strip> strips_;
  std::vector<StripStats> stats_;
  std::vector<std::uint32_t> starts_;  ///< For each cell, the position in `order_` of its first point.
  std::vector<std::uint32_t> cells_;   ///< For each point, its cell.
  std::vector<std::uint32_t> order_;
};

}  // namespace drover
