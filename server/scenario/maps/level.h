// Loads a Tiled or Moving AI map file as walls, terrain and named places.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "server/scenario/files.h"
#include "server/sim/definition/definition.h"

namespace drover {

/// The limit on a map file's size, and on the size of its tile data once unpacked.
inline constexpr std::size_t kMaxMapBytes = std::size_t{256} << 20U;

struct Level {
  TileMap tiles{0, 0, 1};
  std::vector<Obstacle> shapes;  ///< Whatever is solid and is not whole cells.
  Places places;
  std::vector<PathDefinition> paths;  ///< Named lines and polygons.
  std::vector<std::string> sources;   ///< Where collision was found, for a person.
  std::vector<std::string> warnings;

  /// The tiles, with each cell whose centre is inside a shape blocked as well.
  [[nodiscard]] TileMap cells() const;
};

struct LevelOptions {
  float cell_size = 1;
  std::string collision_layer;  ///< If set, only this layer is solid.
};

/// Detects the format from the file's content. Throws ScenarioError, which names the file and the cause.
Level load_level(const std::filesystem::path& file, const LevelOptions& options, Files& files);
Level load_level(const std::filesystem::path& file, const LevelOptions& options = {});

}  // namespace drover
