// Finds the walls, terrain and named places in a Tiled map, in each of the ways that people mark them.
#pragma once

#include "server/scenario/maps/document.h"
#include "server/scenario/maps/level.h"

namespace drover {

/// Tilesets and templates are looked for from `folder`. Throws MapError.
Level read_tiled(const MapNode& map, const std::filesystem::path& folder, const LevelOptions& options,
                 Documents& documents);

}  // namespace drover
