// The tiles of a Tiled map: how each is drawn, and what it says about colliding.
#pragma once

#include "server/scenario/maps/outline.h"
#include "server/scenario/maps/tiled_properties.h"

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
  bool fills_cell = false;     ///< The tile is drawn as large as a cell, whatever its own size.
  bool keeps_aspect = false;   ///< Drawn at another size, the tile is scaled evenly, and centred.
  std::optional<Vec2> anchor;  ///< The point of the unit square by which a tile object is placed.
  Markings markings;
  std::vector<Outline> shapes;  ///< In the unit square.

  /// Where the tile's picture lies when it is drawn to fill `box`.
  [[nodiscard]] Box drawn_in(const Box& box, TileNumber number) const;
};

/// What the tilesets of a map and of its templates are read with.
struct TiledSources {
  Documents& documents;
  TiledProperties& properties;
};

/// The object with the values of its template, if it has one, which is looked for from `folder`. Throws MapError.
MapNode with_template(const MapNode& instance, const std::filesystem::path& folder, Documents& documents);

class Tilesets {
 public:
  /// `entries` are a map's or a template's references to tilesets, or the tilesets themselves.
  Tilesets(std::span<const boost::json::value> entries, const std::filesystem::path& folder, TiledSources sources);

  /// If the tile's tileset is missing, returns a tile with no properties and stores the tileset's path in `missing`.
  const Tile& find(TileNumber number, std::optional<std::filesystem::path>& missing) const;

 private:
  struct Tileset {
    std::optional<std::filesystem::path> missing;
    Tile plain;
    std::map<std::uint32_t, Tile> tiles;
  };

  static Tileset read(const MapNode& node, const std::filesystem::path& folder, TiledSources sources);

  std::map<std::uint32_t, Tileset> by_first_id_{{0, {}}};
};

}  // namespace drover
