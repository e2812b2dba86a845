#include "server/scenario/maps/tilesets.h"

#include "server/scenario/maps/level.h"
#include "server/scenario/maps/map_error.h"
#include "server/scenario/text_file.h"
#include "server/sim/definition/names.h"

namespace drover {
namespace {

Vec2 pair_of(const TiledNode& node, std::string_view x, std::string_view y, Vec2 fallback = {}) {
  return {static_cast<float>(node.number(x, fallback.x)), static_cast<float>(node.number(y, fallback.y))};
}

Vec2 anchor_of(std::string_view alignment) {
  if (alignment.empty() || alignment == "unspecified") return {0, 1};
  Vec2 anchor{0.5F, 0.5F};
  if (alignment.ends_with("left")) anchor.x = 0;
  if (alignment.ends_with("right")) anchor.x = 1;
  if (alignment.starts_with("top")) anchor.y = 0;
  if (alignment.starts_with("bottom")) anchor.y = 1;
  return anchor;
}

void describe(const TiledNode& node, Tile& tile) {
  tile.size = pair_of(node, "imagewidth", "imageheight", tile.size);
  tile.size = pair_of(node, "width", "height", pair_of(node.child("image"), "width", "height", tile.size));
  if (same_word(node.class_name(), "collision")) tile.collides = true;
  if (const auto collides = collides_property(node)) tile.collides = collides;
  if (const auto cost = node.number_property("cost")) tile.cost = cost;
  if (node.find("objectgroup") != nullptr) tile.shapes = node.child("objectgroup").list("objects");
}

}  // namespace

std::optional<bool> collides_property(const TiledNode& node) {
  for (const std::string_view name : {"collides", "collide", "collision", "collidable"}) {
    if (const std::optional<bool> value = node.flag_property(name)) return value;
  }
  return std::nullopt;
}

const boost::json::value* TiledFiles::open(const std::filesystem::path& file) {
  auto& document = documents_[file.lexically_normal()];
  if (document) return &*document;
  if (const std::string* bytes = files_.find(file, kMaxMapBytes)) {
    try {
      document = parse_tiled_document(to_plain_utf8(*bytes));
    } catch (const MapError& error) {
      throw MapError("uses " + file.string() + ", where " + error.what());
    }
  }
  return document ? &*document : nullptr;
}

Tilesets::Tilesets(std::span<const boost::json::value> entries, const std::filesystem::path& folder,
                   TiledFiles& files) {
  for (const TiledNode entry : entries) {
    Tileset& tileset = by_first_id_[static_cast<std::uint32_t>(entry.whole("firstgid"))];
    const std::filesystem::path file = path_from(folder, entry.text("source"));
    if (entry.text("source").empty()) {
      tileset = read(entry);
    } else if (const boost::json::value* document = files.open(file)) {
      tileset = read(*document);
    } else {
      tileset.missing = file;
    }
  }
}

Tilesets::Tileset Tilesets::read(const TiledNode& node) {
  Tileset tileset{.plain = {.size = pair_of(node, "tilewidth", "tileheight"),
                            .offset = pair_of(node.child("tileoffset"), "x", "y"),
                            .fills_cell = node.text("tilerendersize") == "grid",
                            .anchor = anchor_of(node.text("objectalignment"))}};
  const auto tile = [&](std::int64_t id) -> Tile& {
    return tileset.tiles.try_emplace(static_cast<std::uint32_t>(id), tileset.plain).first->second;
  };
  for (const TiledNode entry : node.list("tiles")) describe(entry, tile(entry.whole("id")));

  // Before 1.2, Tiled's JSON keyed tiles and their properties by id.
  for (const std::string_view key : {"tiles", "tileproperties"}) {
    const boost::json::value* old = node.find(key);
    if (old == nullptr || !old->is_object()) continue;
    for (const auto& entry : old->as_object()) {
      const boost::json::value recast{{"id", entry.key()}, {"properties", entry.value()}};
      Tile& described = tile(TiledNode(recast).whole("id"));
      describe(key == "tiles" ? entry.value() : recast, described);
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
