// The tile numbers of a Tiled layer, in any of its encodings.
#pragma once

#include <vector>

#include "server/scenario/maps/tiled_document.h"

namespace drover {

/// `holder` is the layer itself or one of its chunks. It must have exactly `count` tiles, and no more than that is ever
/// unpacked. Throws MapError, whose text follows the layer's name.
std::vector<std::uint32_t> read_tile_data(const TiledNode& layer, const TiledNode& holder, std::size_t count);

}  // namespace drover
