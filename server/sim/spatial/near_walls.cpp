#include "server/sim/spatial/near_walls.h"

#include "server/sim/core/lanes.h"

namespace drover {
namespace {

/// Tests each point against those of the walls that are near some point of its group.
void mark_by_boxes(std::span<const Box> walls, const float* x, const float* y, std::size_t count, float* near) {
  constexpr std::size_t kGroup = 32;
  for (std::size_t first = 0; first < count && !walls.empty(); first += kGroup) {
    const std::size_t size = std::min(kGroup, count - first);
    const Box group = bounds_in_lanes(x + first, y + first, size);
    for (const Box& wall : walls) {
      if (!wall.overlaps(group)) continue;
      in_lanes(size, [wall, x = x + first, y = y + first, near = near + first](std::size_t i) {
        const float inside =
            lesser(lesser(x[i] - wall.min.x, wall.max.x - x[i]), lesser(y[i] - wall.min.y, wall.max.y - y[i]));
        near[i] = greater(near[i], inside >= 0 ? 1.F : 0.F);
      });
    }
  }
}

/// One search of the arena serves all the points, unless it finds too many walls. Then each half has its own.
void mark_by_search(const Arena& arena, const float* x, const float* y, std::size_t count, float reach, float* near) {
  std::array<Box, 48> room;
  if (const auto found = arena.list_wall_bounds(bounds_in_lanes(x, y, count).grown(reach), room)) {
    const std::span<Box> walls = std::span(room).first(*found);
    for (Box& wall : walls) wall = wall.grown(reach);
    mark_by_boxes(walls, x, y, count, near);
  } else if (count <= kMaxLanes) {
    std::fill(near, near + count, 1.F);
  } else {
    const std::size_t half = count / 2;
    mark_by_search(arena, x, y, half, reach, near);
    mark_by_search(arena, x + half, y + half, count - half, reach, near + half);
  }
}

}  // namespace

void mark_near_walls(const Arena& arena, Positions points, float reach, std::span<float> near) {
  constexpr float kRounding = 0.004F;
  reach += kRounding;
  const std::size_t count = points.x.size();
  in_lanes(count, [=, size = arena.size()](std::size_t i) {
    const float x = points.x[i];
    const float y = points.y[i];
    near[i] = lesser(lesser(x, size.x - x), lesser(y, size.y - y)) <= reach ? 1 : 0;
  });
  if (arena.has_walls() && count > 0)
    mark_by_search(arena, points.x.data(), points.y.data(), count, reach, near.data());
}

}  // namespace drover
