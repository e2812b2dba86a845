#include "server/scenario/maps/tiled.h"

#include "common/data/error.h"
#include "server/scenario/maps/level_builder.h"
#include "server/scenario/maps/map_error.h"
#include "server/scenario/maps/tile_data.h"
#include "server/scenario/maps/tilesets.h"
#include "server/scenario/text_file.h"
#include "server/sim/definition/names.h"

namespace drover {
namespace {

/// "Collisions", "collision layer" and "collision-line" all count.
bool means_collision(std::string_view name) {
  return same_word(name.substr(0, 9), "collision") || same_word(name.substr(0, 7), "collide");
}

Vec2 to_vec2(double x, double y) { return {static_cast<float>(x), static_cast<float>(y)}; }

/// A layer, with what it inherits from the groups round it.
struct Layer {
  TiledNode node;
  Vec2 offset;
  bool solid = false;  ///< Everything on the layer collides.
  std::optional<double> cost;

  [[nodiscard]] std::string title() const { return "layer " + in_quotes(node.text("name")); }
};

void flatten(const Layer& parent, const std::string& named, std::vector<Layer>& layers,
             std::vector<std::string_view>& names) {
  for (const TiledNode node : parent.node.list("layers")) {
    const bool marked = collides_property(node).value_or(parent.solid || means_collision(node.text("name")) ||
                                                         means_collision(node.text("class")));
    const std::optional<double> cost = node.number_property("cost");
    const Layer layer{node, parent.offset + to_vec2(node.number("offsetx"), node.number("offsety")),
                      named.empty() ? marked : parent.solid || same_word(node.text("name"), named),
                      cost ? cost : parent.cost};
    names.push_back(node.text("name"));
    layers.push_back(layer);
    flatten(layer, named, layers, names);
  }
}

/// The map's bounds in cells. An infinite map is as large as its chunks.
Box extent_of(const TiledNode& map, std::span<const Layer> layers) {
  Box extent;
  for (const Layer& layer : layers) {
    for (const TiledNode chunk : layer.node.list("chunks")) {
      const Vec2 corner = to_vec2(chunk.number("x"), chunk.number("y"));
      extent = extent.including(Box{corner, corner + to_vec2(chunk.number("width"), chunk.number("height"))});
    }
  }
  if (extent == Box{}) extent = {{}, to_vec2(map.number("width"), map.number("height"))};
  check_map_size(static_cast<std::int64_t>(extent.size().x), static_cast<std::int64_t>(extent.size().y));
  return extent;
}

class TiledReader {
 public:
  TiledReader(const TiledNode& map, std::filesystem::path folder, const LevelOptions& options, const Box& extent,
              Files& files)
      : folder_(std::move(folder)),
        infinite_(map.flag("infinite")),
        only_named_layer_(!options.collision_layer.empty()),
        tile_pixels_(to_vec2(map.number("tilewidth"), map.number("tileheight"))),
        files_(files),
        tilesets_(map.list("tilesets"), folder_, files_),
        builder_({static_cast<int>(extent.size().x), static_cast<int>(extent.size().y), options.cell_size},
                 tile_pixels_, to_pixels(extent.min)) {
    if (std::min(tile_pixels_.x, tile_pixels_.y) < 1)
      throw MapError("needs a tilewidth and a tileheight of at least 1");
  }

  void read(const Layer& layer) {
    try {
      if (layer.node.text("type") == "tilelayer" && !infinite_ && layer.node.list("chunks").empty())
        read_tiles(layer, layer.node);
      for (const TiledNode chunk : layer.node.list("chunks")) read_tiles(layer, chunk);
      for (const TiledNode object : layer.node.list("objects")) read_object(layer, object);
    } catch (const MapError& error) {
      throw MapError(layer.title() + " " + error.what());
    }
  }

  Level finish(bool has_solid_layer) {
    Level& level = builder_.level();
    if (missing_ && !has_solid_layer) {
      throw MapError(
          "needs the tileset " + missing_->string() +
          ", which is missing, to know which tiles collide; put it there, embed it, or name a collision layer");
    }
    if (missing_)
      level.warnings.push_back("the tileset " + missing_->string() +
                               " is missing, so its tiles' own collision and cost are unknown");
    level.sources.assign(sources_.begin(), sources_.end());
    if (sources_.empty()) {
      level.warnings.emplace_back(
          R"(no collision was found; looked for a tile or object layer named "collision" or "collisions", )"
          R"(a "collides" property that is true, objects of the class "collision", and tiles' own collision shapes)");
    }
    return std::move(level);
  }

 private:
  [[nodiscard]] Vec2 to_pixels(Vec2 cells) const { return {cells.x * tile_pixels_.x, cells.y * tile_pixels_.y}; }

  void read_tiles(const Layer& layer, const TiledNode& holder) {
    const std::int64_t width = holder.whole("width");
    const std::int64_t height = holder.whole("height");

    check_map_size(width, height);
    unpacked_bytes_ += width * height * sizeof(std::uint32_t);
    if (unpacked_bytes_ > kMaxMapBytes)
      throw MapError("takes the map's data past the limit of " + std::to_string(kMaxMapBytes >> 20U) + " MiB unpacked");

    const std::vector<std::uint32_t> numbers = read_tile_data(layer.node, holder, width * height);
    const Vec2 first = to_vec2(holder.number("x"), holder.number("y"));
    bool any_solid = false;
    for (std::int64_t i = 0; i < width * height; ++i) {
      const TileNumber number{numbers[i]};
      if (number.id() == 0) continue;
      const std::int64_t row = i / width;
      any_solid |= place_tile(
          layer, number,
          layer.offset + to_pixels(first + to_vec2(static_cast<double>(i % width), static_cast<double>(row))));
    }
    if (any_solid)
      sources_.insert(layer.solid ? "tile " + layer.title() : "the properties or shapes of tiles on " + layer.title());
  }

  /// Returns whether any part of the tile is solid.
  bool place_tile(const Layer& layer, TileNumber number, Vec2 corner) {
    const Tile& tile = tilesets_.find(number, missing_);
    if (const std::optional<double> cost = tile.cost ? tile.cost : layer.cost) builder_.add_cost_tile(corner, *cost);
    if (!layer.solid && !collides(tile)) return false;
    if (layer.solid || tile.shapes.empty()) {
      builder_.add_solid_tile(corner);
      return true;
    }
    // A tile that is larger than a cell stands on the cell's bottom left corner.
    const Vec2 own_size = number.is_transposed() ? Vec2{tile.size.y, tile.size.x} : tile.size;
    const Vec2 size = tile.fills_cell ? tile_pixels_ : own_size;
    const Vec2 top_left = corner + tile.offset + Vec2{0, tile_pixels_.y - size.y};
    add_shapes(tile, number, [&](Vec2 unit) { return top_left + Vec2{unit.x * size.x, unit.y * size.y}; });
    return true;
  }

  [[nodiscard]] bool collides(const Tile& tile) const {
    return !only_named_layer_ && tile.collides.value_or(!tile.shapes.empty());
  }

  /// `place` takes a point of the unit square to pixels.
  template <typename Place>
  void add_shapes(const Tile& tile, TileNumber number, const Place& place) {
    const Vec2 size{std::max(tile.size.x, 1.F), std::max(tile.size.y, 1.F)};
    for (const TiledNode shape : tile.shapes) {
      builder_.add_solid(Outline::of_object(shape).moved(
          [&](Vec2 pixel) { return place(number.flip({pixel.x / size.x, pixel.y / size.y})); }));
    }
  }

  /// The object with its template's values filled in, and the tile that it shows, if any.
  std::pair<TiledNode, const Tile*> resolve(const TiledNode& instance) {
    const auto tile_in = [this](const Tilesets& tilesets, const TiledNode& object) {
      return object.find("gid") != nullptr ? &tilesets.find({static_cast<std::uint32_t>(object.whole("gid"))}, missing_)
                                           : nullptr;
    };
    if (instance.text("template").empty()) return {instance, tile_in(tilesets_, instance)};
    const std::filesystem::path file = path_from(folder_, instance.text("template"));
    const boost::json::value* document = files_.open(file);
    if (document == nullptr) throw MapError("needs the template " + file.string() + ", which is missing");
    const TiledNode object = instance.over(TiledNode(*document).child("object"));
    const boost::json::value* tileset = TiledNode(*document).find("tileset");
    if (instance.find("gid") != nullptr || tileset == nullptr) return {object, tile_in(tilesets_, object)};
    return {
        object,
        tile_in(template_tilesets_.try_emplace(file, std::span(tileset, 1), file.parent_path(), files_).first->second,
                object)};
  }

  void read_object(const Layer& layer, const TiledNode& instance) {
    const std::pair<TiledNode, const Tile*> resolved = resolve(instance);
    const TiledNode& object = resolved.first;
    const Tile* tile = resolved.second;
    if (object.find("text") != nullptr) return;
    const auto place = [&](Vec2 unit) {
      const Vec2 size = to_vec2(object.number("width", tile->size.x), object.number("height", tile->size.y));
      return layer.offset + place_in_layer(object, tile->offset + Vec2{(unit.x - tile->anchor.x) * size.x,
                                                                       (unit.y - tile->anchor.y) * size.y});
    };
    const Outline outline = tile != nullptr
                                ? Outline::of_box({{0, 0}, {1, 1}}).moved(place)
                                : Outline::of_object(object).moved([&](Vec2 pixel) { return pixel + layer.offset; });
    if (!object.text("name").empty()) builder_.add_place(std::string(object.text("name")), outline);
    const std::optional<double> own_cost = object.number_property("cost");
    if (const std::optional<double> cost = own_cost ? own_cost : layer.cost) builder_.add_cost(outline, *cost);

    const bool marked = means_collision(object.class_name()) || (tile != nullptr && collides(*tile));
    const bool solid = (layer.solid || !only_named_layer_) && collides_property(object).value_or(layer.solid || marked);
    if (!solid) return;
    sources_.insert("objects on " + layer.title());
    if (tile == nullptr || tile->shapes.empty()) return builder_.add_solid(outline);
    add_shapes(*tile, {static_cast<std::uint32_t>(object.whole("gid"))}, place);
  }

  std::filesystem::path folder_;
  bool infinite_;
  bool only_named_layer_;
  Vec2 tile_pixels_;
  TiledFiles files_;
  Tilesets tilesets_;
  std::map<std::filesystem::path, Tilesets> template_tilesets_;
  LevelBuilder builder_;
  std::optional<std::filesystem::path> missing_;  ///< A missing tileset from which the map uses a tile.
  std::set<std::string> sources_;
  std::size_t unpacked_bytes_ = 0;
};

}  // namespace

Level read_tiled(const TiledNode& map, const std::filesystem::path& folder, const LevelOptions& options, Files& files) {
  const std::string_view orientation = map.text("orientation");
  if (orientation.empty()) throw MapError("is not a Tiled map: it has no orientation; is it a tileset or a template?");
  if (!same_word(orientation, "orthogonal"))
    throw MapError("is " + in_quotes(orientation) + ", and only orthogonal maps can be used");

  std::vector<Layer> layers;
  std::vector<std::string_view> names;
  flatten({map}, options.collision_layer, layers, names);
  const bool has_solid_layer = std::ranges::any_of(layers, &Layer::solid);
  if (!options.collision_layer.empty() && !has_solid_layer) {
    throw MapError("has no layer " + in_quotes(options.collision_layer) + "; " +
                   suggest(options.collision_layer, names));
  }
  TiledReader reader(map, folder, options, extent_of(map, layers), files);
  for (const Layer& layer : layers) reader.read(layer);
  return reader.finish(has_solid_layer);
}

}  // namespace drover
