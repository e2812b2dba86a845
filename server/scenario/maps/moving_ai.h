// The formats of the Moving AI pathfinding benchmarks.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/geometry/tile_map.h"

namespace drover {

/// Throws MapError.
TileMap read_moving_ai_map(const std::string& text, float cell_size);

/// In cells.
struct RouteQuery {
  int from_x = 0;
  int from_y = 0;
  int to_x = 0;
  int to_y = 0;
};

/// Reads a `.scen` file, whose queries must lie on `map`. Throws ScenarioError.
std::vector<RouteQuery> load_route_queries(const std::filesystem::path& file, const TileMap& map);

}  // namespace drover
