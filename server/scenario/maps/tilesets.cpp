#include "server/scenario/maps/tilesets.h"

#include "server/scenario/maps/solid_names.h"
#include "server/scenario/text_file.h"

namespace drover {
namespace {

std::optional<Vec2> anchor_of(std::string_view alignment) {
  if (alignment.empty() || alignment == "unspecified") return std::nullopt;
  Vec2 anchor{0.5F, 0.5F};
  if (alignment.ends_with("left")) anchor.x = 0;
  if (alignment.ends_with("right")) anchor.x = 1;
  if (alignment.starts_with("top")) anchor.y = 0;
  if (alignment.starts_with("bottom")) anchor.y = 1;
  return anchor;
}

/// In a tileset whose `grid` is isometric, shapes are drawn on one cell of that grid, at the tile's bottom left.
Outline shape_in_tile(const MapNode& object, const MapNode& grid, Vec2 tile_size) {
  const Vec2 cell = grid.pair("width", "height");
  const Projection projection{cell, grid.text("orientation") == "isometric" && cell.y >= 1};
  const Vec2 origin = projection.isometric ? Vec2{cell.x / 2, tile_size.y - cell.y} : Vec2{};
  return Outline::of_object(object, projection).moved([&](Vec2 pixel) {
    return Vec2{(pixel.x + origin.x) / std::max(tile_size.x, 1.F), (pixel.y + origin.y) / std::max(tile_size.y, 1.F)};
  });
}

void describe(const MapNode& node, const MapNode& grid, const std::filesystem::path& folder, TiledSources sources,
              Tile& tile) {
  tile.size = node.pair("imagewidth", "imageheight", tile.size);
  tile.size = node.pair("width", "height", node.child("image").pair("width", "height", tile.size));
  tile.markings = sources.properties.read(node, class_of(node));
  if (!tile.markings.collides && means_collision(class_of(node))) tile.markings.collides = true;
  for (const MapNode shape : node.child("objectgroup").list("objects"))
    tile.shapes.push_back(shape_in_tile(with_template(shape, folder, sources.documents), grid, tile.size));
}

}  // namespace

Box Tile::drawn_in(const Box& box, TileNumber number) const {
  if (size.x <= 0 || size.y <= 0) return box.moved(offset);
  const Vec2 own = number.is_transposed() ? Vec2{size.y, size.x} : size;
  Vec2 scale{box.size().x / own.x, box.size().y / own.y};
  Box drawn = box;
  if (keeps_aspect) {
    scale.x = scale.y = std::min(scale.x, scale.y);
    drawn = {box.center() - own * (scale.x / 2), box.center() + own * (scale.x / 2)};
  }
  return drawn.moved({offset.x * scale.x, offset.y * scale.y});
}

MapNode with_template(const MapNode& instance, const std::filesystem::path& folder, Documents& documents) {
  if (instance.text("template").empty()) return instance;
  return instance.over(
      MapNode(documents.require(path_from(folder, instance.text("template")), "template")).child("object"));
}

Tilesets::Tilesets(std::span<const boost::json::value> entries, const std::filesystem::path& folder,
                   TiledSources sources) {
  for (const MapNode entry : entries) {
    Tileset& tileset = by_first_id_[static_cast<std::uint32_t>(entry.whole("firstgid"))];
    const std::filesystem::path file = path_from(folder, entry.text("source"));
    if (entry.text("source").empty()) {
      tileset = read(entry, folder, sources);
    } else if (const boost::json::value* document = sources.documents.open(file)) {
      tileset = read(*document, file.parent_path(), sources);
    } else {
      tileset.missing = file;
    }
  }
}

Tilesets::Tileset Tilesets::read(const MapNode& node, const std::filesystem::path& folder, TiledSources sources) {
  Tileset tileset{.plain = {.size = node.pair("tilewidth", "tileheight"),
                            .offset = node.child("tileoffset").pair("x", "y"),
                            .fills_cell = node.text("tilerendersize") == "grid",
                            .keeps_aspect = node.text("fillmode") == "preserve-aspect-fit",
                            .anchor = anchor_of(node.text("objectalignment"))}};
  const auto tile = [&](std::int64_t id) -> Tile& {
    return tileset.tiles.try_emplace(static_cast<std::uint32_t>(id), tileset.plain).first->second;
  };
  const MapNode grid = node.child("grid");
  for (const MapNode entry : node.list("tiles")) describe(entry, grid, folder, sources, tile(entry.whole("id")));

  // Before 1.2, Tiled's JSON kept tiles in one table by id, and their properties in another.
  for (const std::string_view key : {"tiles", "tileproperties"}) {
    const boost::json::value* old = node.find(key);
    if (old == nullptr || !old->is_object()) continue;
    for (const auto& entry : old->as_object()) {
      Tile& described = tile(static_cast<std::int64_t>(number_in(entry.key()).value_or(-1)));
      if (key == "tiles") {
        describe(entry.value(), grid, folder, sources, described);
      } else {
        sources.properties.override_with(entry.value(), described.markings);
      }
    }
  }
  return tileset;
}

const Tile& Tilesets::find(TileNumber number, std::optional<std::filesystem::path>& missing) const {
  const auto& [first_id, tileset] = *std::prev(by_first_id_.upper_bound(number.id()));
  if (tileset.missing && !missing) missing = tileset.missing;
  const auto found = tileset.tiles.find(number.id() - first_id);
  return found != tileset.tiles.end() ? found->second : tileset.plain;
}

}  // namespace drover
