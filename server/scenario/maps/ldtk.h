// Finds the walls and named places in one level of an LDtk project.
#pragma once

#include "server/scenario/maps/document.h"
#include "server/scenario/maps/level.h"

namespace drover {

/// Whether the document is an LDtk project, or a level that was saved apart from its project.
bool is_ldtk(const MapNode& document);

/// A level that is saved apart is looked for from `folder`. Throws MapError.
Level read_ldtk(const MapNode& project, const std::filesystem::path& folder, const LevelOptions& options,
                Documents& documents);

}  // namespace drover
