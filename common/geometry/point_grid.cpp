#include "common/geometry/point_grid.h"

#include <array>
#include <utility>

namespace drover {
namespace {

constexpr float kMinExtent = 0.01F;       // metres; keeps the scales finite when points coincide
constexpr std::size_t kMinShare = 16384;  // points; fewer take less time than waking a thread
constexpr std::size_t kMaxShares = 16;

PointGrid::Run share_of(std::size_t count, std::size_t share, std::size_t shares) {
  return {static_cast<std::uint32_t>(count * share / shares), static_cast<std::uint32_t>(count * (share + 1) / shares)};
}

Box bounds_of(std::span<const float> x, std::span<const float> y, std::size_t shares, const ParallelFor& parallel_for) {
  std::array<Box, kMaxShares> boxes;
  for_each_index(parallel_for, shares, [&](std::size_t share) {
    Box box;
    for (auto [i, end] = share_of(x.size(), share, shares); i < end; ++i) box = box.including(Vec2{x[i], y[i]});
    boxes[share] = box;
  });
  Box bounds;
  for (const Box& box : boxes) bounds = bounds.including(box);
  return bounds;
}

}  // namespace

void PointGrid::build(std::span<const float> x, std::span<const float> y, float strip_height,
                      const ParallelFor& parallel_for) {
  const std::size_t count = x.size();
  cells_.resize(count);
  order_.resize(count);
  starts_.resize(count + 1);
  bounds_ = {};
  if (count == 0) return;

  const ParallelFor alone;
  const ParallelFor& threads = count < 2 * kMinShare ? alone : parallel_for;
  std::size_t shares = threads ? std::min(count / kMinShare, kMaxShares) : 1;
  bounds_ = bounds_of(x, y, shares, threads);
  lay_strips(strip_height);

  shares = std::clamp<std::size_t>(count / strips_.size(), 1, shares);  // so that tallies do not outnumber points
  tallies_.assign(shares * strips_.size(), {});
  for_each_index(threads, shares, [&](std::size_t share) { tally(x, y, share_of(count, share, shares), share); });
  cut_strips(shares);

  for_each_index(threads, shares, [&](std::size_t share) {
    for (auto [i, end] = share_of(count, share, shares); i < end; ++i) cells_[i] = strips_[cells_[i]].cell_of(x[i]);
  });
  for_each_index(threads, shares, [&](std::size_t share) { sort_strips(share_of(count, share, shares), shares); });
}

void PointGrid::lay_strips(float strip_height) {
  const auto count = static_cast<float>(order_.size());
  const Vec2 size = bounds_.size();
  if (strip_height == 0) strip_height = std::sqrt(2 * size.x * size.y / count);
  strip_height_ = std::max({strip_height, size.y / count, kMinExtent});
  strips_per_metre_ = 1 / strip_height_;
  strips_.assign(static_cast<std::size_t>(size.y * strips_per_metre_) + 1, {});
}

/// Leaves each point's strip in `cells_`.
void PointGrid::tally(std::span<const float> x, std::span<const float> y, Run points, std::size_t share) {
  // Finding places and storing to them are separate loops: a store whose address comes late holds up loads.
  for (std::uint32_t i = points.begin; i < points.end; ++i) cells_[i] = strip_of(y[i]);
  const std::span<Tally> tallies = tallies_of(share);
  for (std::uint32_t i = points.begin; i < points.end; ++i) {
    Tally& tally = tallies[cells_[i]];
    tally.left = std::min(tally.left, x[i]);
    tally.right = std::max(tally.right, x[i]);
    tally.among = {std::min(tally.among.begin, i), i + 1};
    ++tally.count;
  }
}

void PointGrid::cut_strips(std::size_t shares) {
  std::uint32_t cells = 0;
  for (std::size_t i = 0; i < strips_.size(); ++i) {
    Strip& strip = strips_[i];
    for (std::size_t share = 0; share < shares; ++share) {
      const Tally& tally = tallies_of(share)[i];
      strip.left = std::min(strip.left, tally.left);
      strip.right = std::max(strip.right, tally.right);
      strip.cells += tally.count;
    }
    strip.first_cell = cells;
    if (strip.cells == 0) continue;
    strip.right = std::max(strip.right, strip.left + kMinExtent);
    strip.cells_per_metre = static_cast<float>(strip.cells) / (strip.right - strip.left);
    cells += strip.cells;
  }
}

/// Sorts the strips that start among `first_cells`. A strip has a cell for each point, so its first cell is also its
/// first place, and it needs nothing from the others.
void PointGrid::sort_strips(Run first_cells, std::size_t shares) {
  const auto first = std::ranges::lower_bound(strips_, first_cells.begin, {}, &Strip::first_cell);
  const auto end = std::ranges::lower_bound(strips_, first_cells.end, {}, &Strip::first_cell);
  if (first == end) return;
  const Run cells{first->first_cell, std::prev(end)->first_cell + std::prev(end)->cells};

  // Points that were in order a moment ago are mostly still together, so few others are looked at.
  const auto for_each_point = [&](const auto& visit) {
    for (std::size_t share = 0; share < shares; ++share) {
      Run among = Tally{}.among;
      for (const Tally& tally : tallies_of(share).subspan(first - strips_.begin(), end - first))
        among = {std::min(among.begin, tally.among.begin), std::max(among.end, tally.among.end)};
      for (std::uint32_t i = among.begin; i < among.end; ++i) {
        if (const std::uint32_t cell = cells_[i] - cells.begin; cell < cells.end - cells.begin) visit(i, cell);
      }
    }
  };

  // Each cell's cursor sits one on, so that placing its points leaves there the start of the next.
  const std::span cursors = std::span(starts_).subspan(cells.begin + 1, cells.end - cells.begin);
  std::ranges::fill(cursors, 0);
  for_each_point([&](std::uint32_t /*point*/, std::uint32_t cell) { ++cursors[cell]; });
  for (std::uint32_t place = cells.begin; std::uint32_t& cursor : cursors) place += std::exchange(cursor, place);
  for_each_point([&](std::uint32_t point, std::uint32_t cell) { order_[cursors[cell]++] = point; });
}

}  // namespace drover
