// Finds the bodies that an agent must keep clear of.
#pragma once

#include <array>

#include "server/sim/spatial/agent_grid.h"
#include "server/sim/systems/avoidance/crowd.h"

namespace drover {

inline constexpr std::size_t kMaxNeighbors = 16;

struct Search {
  Row self = 0;
  float range = 0;  ///< From the agent's surface to a neighbour's.

  std::size_t in_range = 0;
  std::array<Row, kMaxNeighbors> rows{};

  /// By rising row: the neighbours in range or, if there are too many, the nearest of them.
  [[nodiscard]] std::span<const Row> found() const { return std::span(rows).first(std::min(in_range, kMaxNeighbors)); }
};

void search_neighbors(const Crowd& crowd, const AgentGrid& grid, Simd simd, std::span<Search> searches);

}  // namespace drover
