// An error in a map. `load_level` adds the file's name to the message.
#pragma once

#include <stdexcept>
#include <string>

#include "common/geometry/tile_map.h"

namespace drover {

class MapError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void check_map_size(std::int64_t width, std::int64_t height) {
  if (std::min(width, height) >= 1 && std::max(width, height) <= TileMap::kMaxSideCells) return;
  throw MapError("is " + std::to_string(width) + " x " + std::to_string(height) + " cells; the limit is 1 to " +
                 std::to_string(TileMap::kMaxSideCells) + " a side");
}

}  // namespace drover
