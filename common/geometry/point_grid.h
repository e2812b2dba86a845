// Sorts points into cells, so that those near a place form a few contiguous runs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/geometry/vec2.h"
#include "common/jobs/parallel_for.h"

namespace drover {

/// Horizontal strips of one height, each cut into as many cells as it has points, across just the width that they
/// cover. Memory thus follows the number of points, and cells stay small when a vast world holds a few tight crowds.
class PointGrid {
 public:
  /// Places `begin` to `end` of `order()`.
  struct Run {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };

  /// A stable counting sort. `strip_height` is a wish, best near the usual search radius; 0 picks one by density.
  /// The order is the same with any threads or none.
  void build(std::span<const float> x, std::span<const float> y, float strip_height = 0,
             const ParallelFor& parallel_for = {});

  /// For each place in cell order, the index that its point had in `build`.
  [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }

  /// Calls `visit(Run)`, in rising order, with runs that together hold every point in `box`, and some others.
  template <typename Visit>
  void for_each_run(const Box& box, Visit&& visit) const {
    if (!box.overlaps(bounds_)) return;
    for (int i = strip_of(box.min.y), last = strip_of(box.max.y); i <= last; ++i) {
      const Strip& strip = strips_[i];
      if (box.max.x < strip.left || box.min.x > strip.right) continue;
      visit(Run{starts_[strip.cell_of(box.min.x)], starts_[strip.cell_of(box.max.x) + 1]});
    }
  }

  /// Searches outward from `from` within `box`. `offer(Run)` returns the squared distance that is now to be beaten,
  /// which starts as `best_squared`; cells farther off than that are skipped.
  template <typename Offer>
  void search_outward(Vec2 from, const Box& box, float best_squared, Offer&& offer) const {
    if (!box.overlaps(bounds_)) return;
    const int first = strip_of(box.min.y);
    const int last = strip_of(box.max.y);
    const int home = std::clamp(strip_of(from.y), first, last);
    for (int step = 0, open = 1; open > 0; ++step) {
      open = 0;
      for (const int i : {home + step, home - step - 1}) {
        if (i < first || i > last) continue;
        const float top = bounds_.min.y + static_cast<float>(i) * strip_height_;
        const float gap_squared = square(std::max(gap(from.y, top, top + strip_height_) - kRounding, 0.F));
        if (gap_squared > best_squared) continue;
        ++open;
        search_strip(strips_[i], from.x, box, gap_squared, best_squared, offer);
      }
    }
  }

 private:
  /// More than a cell's computed edge can be out by, in metres.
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

  /// What one share of the points has in one strip.
  struct Tally {
    float left = kUnlimited;
    float right = -kUnlimited;
    Run among{~0U, 0};  ///< Indices that include all of them.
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
    const auto search_cell = [&](std::uint32_t cell) {
      const float left = strip.left + static_cast<float>(cell - strip.first_cell) * width;
      if (square(std::max(gap(x, left, left + width) - kRounding, 0.F)) + gap_squared > best_squared) return false;
      best_squared = offer(Run{starts_[cell], starts_[cell + 1]});
      return true;
    };
    const std::uint32_t first = strip.cell_of(box.min.x);
    const std::uint32_t last = strip.cell_of(box.max.x);
    const std::uint32_t home = std::clamp(strip.cell_of(x), first, last);
    for (std::uint32_t cell = home; cell <= last && search_cell(cell);) ++cell;
    for (std::uint32_t cell = home; cell > first && search_cell(cell - 1);) --cell;
  }

  [[nodiscard]] std::span<Tally> tallies_of(std::size_t share) {
    return std::span(tallies_).subspan(share * strips_.size(), strips_.size());
  }

  void lay_strips(float strip_height);
  void tally(std::span<const float> x, std::span<const float> y, Run points, std::size_t share);
  void cut_strips(std::size_t shares);
  void sort_strips(Run first_cells, std::size_t shares);

  Box bounds_;
  float strip_height_ = 1;
  float strips_per_metre_ = 1;
  std::vector<Strip> strips_;
  std::vector<Tally> tallies_;
  std::vector<std::uint32_t> starts_;  ///< For each cell, its first place.
  std::vector<std::uint32_t> cells_;   ///< For each point, its cell.
  std::vector<std::uint32_t> order_;
};

}  // namespace drover
