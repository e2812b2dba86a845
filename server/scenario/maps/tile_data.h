// The tile numbers of a Tiled layer, in any of its encodings.
#pragma once

#include <vector>

#include "server/scenario/maps/tiled_document.h"

namespace drover {

/// `holder` is the layer itself or one of its chunks, and must have exactly `count` tiles. Decompression stops at that
/// size. Throws MapError, with a message that is meant to follow the layer's name.
std::vector<std::uint32_t> read_tile_data(const TiledNode& layer, const TiledNode& holder, std::size_t count);

}  // namespace drover
