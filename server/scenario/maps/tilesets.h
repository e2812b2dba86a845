// The properties of a Tiled map's tiles, and the tileset and template files that the map refers to.
#pragma once

#include <filesystem>
#include <map>

#include "common/geometry/vec2.h"
#include "server/scenario/files.h"
#include "server/scenario/maps/tiled_document.h"

namespace drover {

/// A tile's number in a map, with four flags in its top bits.
struct TileNumber {
  std::uint32_t bits = 0;

  [[nodiscard]] std::uint32_t id() const { return bits & 0x0fff'ffffU; }
  /// Where a point of the unit square goes when the tile is flipped. The fourth flag is for hexagons alone.
  [[nodiscard]] Vec2 flip(Vec2 point) const {
    if ((bits & 0x2000'0000U) != 0) point = {point.y, point.x};
    if ((bits & 0x8000'0000U) != 0) point.x = 1 - point.x;
    if ((bits & 0x4000'0000U) != 0) point.y = 1 - point.y;
    return point;
  }
  [[nodiscard]] bool is_transposed() const { return (bits & 0x2000'0000U) != 0; }
};

struct Tile {
  Vec2 size;  ///< In pixels, as is the offset.
  Vec2 offset;
  bool fills_cell = false;  ///< The tile is drawn as large as a cell, whatever its own size.
  Vec2 anchor{0, 1};        ///< The point of the unit square by which a tile object is placed.
  std::optional<bool> collides;
  std::optional<double> cost;
  std::span<const boost::json::value> shapes;
};

/// Tilesets and templates, each read once.
class TiledFiles {
 public:
  explicit TiledFiles(Files& files) : files_(files) {}

  /// Returns null if there is no such file. Throws MapError if the file exists but cannot be parsed.
  const boost::json::value* open(const std::filesystem::path& file);

 private:
  Files& files_;
  std::map<std::filesystem::path, std::optional<boost::json::value>> documents_;
};

class Tilesets {
 public:
  /// `entries` are a map's or a template's references to tilesets, or the tilesets themselves.
  Tilesets(std::span<const boost::json::value> entries, const std::filesystem::path& folder, TiledFiles& files);

  /// If the tile's tileset is missing, returns a tile with no properties and stores the tileset's path in `missing`.
  const Tile& find(TileNumber number, std::optional<std::filesystem::path>& missing) const;

 private:
  struct Tileset {
    std::optional<std::filesystem::path> missing;
    Tile plain;
    std::map<std::uint32_t, Tile> tiles;
  };

  static Tileset read(const TiledNode& node);

  std::map<std::uint32_t, Tileset> by_first_id_{{0, {}}};
};

/// The value of the node's `collides` property, under any of its usual names. Nothing if the node has none.
std::optional<bool> collides_property(const TiledNode& node);

}  // namespace drover
