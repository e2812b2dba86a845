// An error in a map. `load_level` adds the file's name to the message.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "common/geometry/tile_map.h"

namespace drover {

class MapError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// How deeply the elements of a map's file may nest.
inline constexpr std::size_t kMaxMapDepth = 64;

/// The error for a fault at `offset` in a file's text. `what` names the format, and then the fault.
inline MapError syntax_error(std::string_view text, std::size_t offset, const std::string& what) {
  const std::string_view before = text.substr(0, offset);
  const bool at_end = text.find_first_not_of(" \t\n", offset + 1) == std::string_view::npos;
  return MapError{"line " + std::to_string(std::ranges::count(before, '\n') + 1) + " is not valid " + what +
                  (at_end ? "; the file seems cut short" : "")};
}

/// The limit on the cells of all a map's layers together: sixteen layers of the largest size.
inline constexpr std::int64_t kMaxLayerCells = std::int64_t{16} * TileMap::kMaxSideCells * TileMap::kMaxSideCells;

inline void check_layer_cells(std::int64_t cells) {
  if (cells > kMaxLayerCells)
    throw MapError("has more than the limit of " + std::to_string(kMaxLayerCells) + " cells in all its layers");
}

inline void check_map_size(std::int64_t width, std::int64_t height) {
  if (std::min(width, height) >= 1 && std::max(width, height) <= TileMap::kMaxSideCells) return;
  throw MapError("is " + std::to_string(width) + " x " + std::to_string(height) + " cells; the limit is 1 to " +
                 std::to_string(TileMap::kMaxSideCells) + " a side");
}

}  // namespace drover
