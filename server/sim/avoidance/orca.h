// The SIMD kernels of optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha).
#pragma once

#include <array>

#include "common/geometry/point_grid.h"
#include "server/sim/avoidance/crowd.h"
#include "server/sim/execution.h"

namespace drover {

inline constexpr std::size_t kMostAvoided = 16;

/// The bodies that one agent keeps clear of, by rising row, and for each the velocities that do: those with
/// `dot(normal, velocity) >= offset`.
struct Neighborhood {
  std::size_t count = 0;
  alignas(64) std::array<std::int32_t, kMostAvoided> rows{};
  alignas(64) std::array<float, kMostAvoided> gaps{};  ///< From surface to surface.
  alignas(64) std::array<float, kMostAvoided> normal_x{};
  alignas(64) std::array<float, kMostAvoided> normal_y{};
  alignas(64) std::array<float, kMostAvoided> offsets{};
};

/// Takes the bodies within `range` of the agent's surface, or if those are too many, the nearest. The velocities that
/// it allows are free of collision for `horizon_s`. Returns how many were in range.
std::size_t survey(const Crowd& crowd, const PointGrid& grid, Row self, float range, float horizon_s, Simd simd,
                   Neighborhood& near);

}  // namespace drover
