#include "common/geometry/point_grid.h"

#include <array>

namespace drover {
namespace {

constexpr float kMinExtent = 0.01F;             // metres; keeps the scales finite when points coincide
constexpr std::size_t kMinChunkPoints = 16384;  // points; fewer take less time than waking a thread
constexpr std::size_t kMaxChunks = 16;

PointGrid::Run chunk_of(std::size_t count, std::size_t chunk, std::size_t chunks) {
  return {static_cast<std::uint32_t>(count * chunk / chunks), static_cast<std::uint32_t>(count * (chunk + 1) / chunks)};
}

Box bounds_of(std::span<const float> x, std::span<const float> y, std::size_t chunks, const ParallelFor& parallel_for) {
  std::array<Box, kMaxChunks> boxes;
  for_each_index(parallel_for, chunks, [&](std::size_t chunk) {
    Box box;
    for (auto [i, end] = chunk_of(x.size(), chunk, chunks); i < end; ++i) box = box.including(Vec2{x[i], y[i]});
    boxes[chunk] = box;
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

  const ParallelFor serial;
  const ParallelFor& threads = count < 2 * kMinChunkPoints ? serial : parallel_for;
  std::size_t chunks = threads ? std::min(count / kMinChunkPoints, kMaxChunks) : 1;
  bounds_ = bounds_of(x, y, chunks, threads);
  lay_strips(strip_height);

  chunks = std::clamp<std::size_t>(count / strips_.size(), 1, chunks);  // limits the size of `stats_`
  stats_.assign(chunks * strips_.size(), {});
  for_each_index(threads, chunks,
                 [&](std::size_t chunk) { gather_stats(x, y, chunk_of(count, chunk, chunks), chunk); });
  cut_strips(chunks);

  for_each_index(threads, chunks, [&](std::size_t chunk) {
    for (auto [i, end] = chunk_of(count, chunk, chunks); i < end; ++i) cells_[i] = strips_[cells_[i]].cell_of(x[i]);
  });
  for_each_index(threads, chunks, [&](std::size_t chunk) { sort_strips(chunk_of(count, chunk, chunks), chunks); });
}

void PointGrid::lay_strips(float strip_height) {
  const auto count = static_cast<float>(order_.size());
  const Vec2 size = bounds_.size();
  if (strip_height == 0) strip_height = std::sqrt(2 * size.x * size.y / count);
  strip_height_ = std::max({strip_height, size.y / count, kMinExtent});
  strips_per_metre_ = 1 / strip_height_;
  strips_.assign(static_cast<std::size_t>(size.y * strips_per_metre_) + 1, {});
}

/// Gathers one chunk's figures for every strip, and leaves each point's strip in `cells_`.
void PointGrid::gather_stats(std::span<const float> x, std::span<const float> y, Run points, std::size_t chunk) {
  // Computing the strips and updating them are separate loops: a store whose address is known late stalls loads.
  for (std::uint32_t i = points.begin; i < points.end; ++i) cells_[i] = strip_of(y[i]);
  const std::span<StripStats> chunk_stats = stats_of(chunk);
  for (std::uint32_t i = points.begin; i < points.end; ++i) {
    StripStats& stats = chunk_stats[cells_[i]];
    stats.left = std::min(stats.left, x[i]);
    stats.right = std::max(stats.right, x[i]);
    stats.indices = {std::min(stats.indices.begin, i), i + 1};
    ++stats.count;
  }
}

void PointGrid::cut_strips(std::size_t chunks) {
  std::uint32_t cells = 0;
  for (std::size_t i = 0; i < strips_.size(); ++i) {
    Strip& strip = strips_[i];
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
      const StripStats& stats = stats_of(chunk)[i];
      strip.left = std::min(strip.left, stats.left);
      strip.right = std::max(strip.right, stats.right);
      strip.cells += stats.count;
    }
    strip.first_cell = cells;
    if (strip.cells == 0) continue;
    strip.right = std::max(strip.right, strip.left + kMinExtent);
    strip.cells_per_metre = static_cast<float>(strip.cells) / (strip.right - strip.left);
    cells += strip.cells;
  }
}

/// Sorts the points of the strips whose first cell lies in `first_cells`.
void PointGrid::sort_strips(Run first_cells, std::size_t chunks) {
  const auto first = std::ranges::lower_bound(strips_, first_cells.begin, {}, &Strip::first_cell);
  const auto end = std::ranges::lower_bound(strips_, first_cells.end, {}, &Strip::first_cell);
  if (first == end) return;
  const Run cells{first->first_cell, std::prev(end)->first_cell + std::prev(end)->cells};

  // The input is usually almost sorted from the last build, so these ranges hold few points of other strips.
  const auto for_each_point = [&](const auto& visit) {
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
      Run indices = StripStats{}.indices;
      for (const StripStats& stats : stats_of(chunk).subspan(first - strips_.begin(), end - first))
        indices = {std::min(indices.begin, stats.indices.begin), std::max(indices.end, stats.indices.end)};
      for (std::uint32_t i = indices.begin; i < indices.end; ++i) {
        if (const std::uint32_t cell = cells_[i] - cells.begin; cell < cells.end - cells.begin) visit(i, cell);
      }
    }
  };

  // Cell i's cursor is `starts_[i + 1]`. Once the cell's points are placed, the cursor is the start of cell i + 1.
  const std::span cursors = std::span(starts_).subspan(cells.begin + 1, cells.end - cells.begin);
  std::ranges::fill(cursors, 0);
  for_each_point([&](std::uint32_t /*point*/, std::uint32_t cell) { ++cursors[cell]; });
  std::uint32_t start = cells.begin;
  for (std::uint32_t& cursor : cursors) {
    const std::uint32_t count = cursor;
    cursor = start;
    start += count;
  }
  for_each_point([&](std::uint32_t point, std::uint32_t cell) { order_[cursors[cell]++] = point; });
}

}  // namespace drover
