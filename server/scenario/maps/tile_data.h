// The tile numbers of a layer, in any of its encodings.
#pragma once

#include <vector>

#include "server/scenario/maps/document.h"

namespace drover {

/// `holder` is the layer itself or one of its chunks, and must have exactly `count` tiles. Decompression stops at that
/// size. Throws MapError, with a message that is meant to follow the layer's name.
std::vector<std::uint32_t> read_tile_data(const MapNode& layer, const MapNode& holder, std::size_t count);

/// The same for the numbers under `key`, as a list or as CSV.
std::vector<std::uint32_t> read_cell_list(const MapNode& holder, std::string_view key, std::size_t count);

}  // namespace drover
