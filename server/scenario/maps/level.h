// Loads a Tiled, LDtk or Moving AI map file as walls, terrain and named places.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>

#include "server/scenario/files.h"
#include "server/sim/definition/definition.h"

namespace drover {

/// The limit on the size of each of a map's files.
inline constexpr std::size_t kMaxMapBytes = std::size_t{256} << 20U;

/// Each warning once, in the order found, and no more than a person would read.
class Warnings {
 public:
  void add(std::string warning);
  /// For a layer, class or the like whose name suggests that it is solid. `remedy` says how to make it so.
  void add_overlooked(const std::string& what, const std::string& remedy);
  [[nodiscard]] const std::vector<std::string>& lines() const { return lines_; }

 private:
  std::vector<std::string> lines_;
};

struct Level {
  TileMap tiles{0, 0, 1};
  std::vector<Obstacle> shapes;  ///< Whatever is solid and is not whole cells.
  Places places;
  std::vector<PathDefinition> paths;  ///< Named lines and polygons.
  std::set<std::string> sources;      ///< Where collision was found, for a person.
  Warnings warnings;

  /// The tiles, with each cell whose centre is inside a shape blocked as well.
  [[nodiscard]] TileMap cells() const;
};

struct LevelOptions {
  float cell_size = 1;
  std::string collision_layer;  ///< If set, only this layer is solid, with any `solid_layers`.
  std::vector<std::string> solid_layers;
  bool top_tile_decides = false;
  std::string level;  ///< Of an LDtk project. If empty, the first.

  /// Whether `collision_layer` or `solid_layers` has this name.
  [[nodiscard]] bool names_as_solid(std::string_view layer) const;
  /// Throws MapError if they have a name that is not among `known`.
  void check_layers(std::span<const std::string_view> known) const;
};

/// Detects the format from the file's content. Throws ScenarioError, which names the file and the cause.
Level load_level(const std::filesystem::path& file, const LevelOptions& options, Files& files);
Level load_level(const std::filesystem::path& file, const LevelOptions& options = {});

}  // namespace drover
