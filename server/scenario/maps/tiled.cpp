#include "server/scenario/maps/tiled.h"

#include "common/data/error.h"
#include "server/scenario/maps/level_builder.h"
#include "server/scenario/maps/map_error.h"
#include "server/scenario/maps/solid_names.h"
#include "server/scenario/maps/tile_data.h"
#include "server/scenario/maps/tilesets.h"
#include "server/scenario/text_file.h"

namespace drover {
namespace {

/// A layer, with what it inherits from the groups round it.
struct Layer {
  MapNode node;
  std::uint32_t height = 0;  ///< Its place in the stack of layers, from 1 at the bottom.
  Vec2 offset;
  std::optional<bool> solid;  ///< Whether everything on the layer collides. False only if the layer says so.
  const boost::json::value* cost = nullptr;
  std::string overlooked;  ///< As in Markings. It may be the layer's name, or that of a group.

  [[nodiscard]] bool is_solid() const { return solid.value_or(false); }
  [[nodiscard]] std::string title() const { return "layer " + in_quotes(node.text("name")); }
};

/// The parts of a layer that hold tiles: the layer itself, or in an infinite map, its chunks.
std::vector<MapNode> tile_holders(const MapNode& map, const MapNode& layer) {
  const std::span<const boost::json::value> chunks = layer.list("chunks");
  if (chunks.empty() && layer.text("type") == "tilelayer" && !map.flag("infinite")) return {layer};
  return {chunks.begin(), chunks.end()};
}

/// Grows `extent` by the chunks of every layer within `parent`.
void include_chunks(const MapNode& parent, Box& extent) {
  for (const MapNode layer : parent.list("layers")) {
    for (const MapNode chunk : layer.list("chunks"))
      extent = extent.including(Box{chunk.pair("x", "y"), chunk.pair("x", "y") + chunk.pair("width", "height")});
    include_chunks(layer, extent);
  }
}

/// The map's bounds in cells. An infinite map is as large as its chunks.
Box extent_of(const MapNode& map) {
  Box extent;
  include_chunks(map, extent);
  if (extent == Box{}) extent = {{}, map.pair("width", "height")};
  check_map_size(static_cast<std::int64_t>(extent.size().x), static_cast<std::int64_t>(extent.size().y));
  return extent;
}

Projection projection_of(const MapNode& map) {
  const std::string_view orientation = map.text("orientation");
  if (orientation.empty()) throw MapError("is not a Tiled map: it has no orientation; is it a tileset or a template?");
  const Projection projection{map.pair("tilewidth", "tileheight"), same_word(orientation, "isometric")};
  if (!projection.isometric && !same_word(orientation, "orthogonal"))
    throw MapError("is " + in_quotes(orientation) + ", and only orthogonal and isometric maps can be used");
  if (std::min(projection.tile_pixels.x, projection.tile_pixels.y) < 1)
    throw MapError("needs a tilewidth and a tileheight of at least 1");
  return projection;
}

Vec2 point_in(const Box& box, Vec2 unit) { return box.min + Vec2{unit.x * box.size().x, unit.y * box.size().y}; }

class TiledReader {
 public:
  TiledReader(const MapNode& map, std::filesystem::path folder, const LevelOptions& options,
              const Projection& projection, const Box& extent, Documents& documents)
      : map_(map),
        folder_(std::move(folder)),
        options_(options),
        projection_(projection),
        builder_({static_cast<int>(extent.size().x), static_cast<int>(extent.size().y), options.cell_size}, projection,
                 projection.to_pixels(extent.min)),
        documents_(documents),
        properties_(folder_, documents, builder_.level().warnings),
        tilesets_(map.list("tilesets"), folder_, {documents, properties_}) {}

  Level read() {
    add_layers({map_});
    check_layers();
    if (options_.top_tile_decides) {
      opened_at_.resize(builder_.level().tiles.costs().size());
      for_each_layer(&TiledReader::find_openings);
    }
    for_each_layer(&TiledReader::read_layer);
    check_result();
    return std::move(builder_.level());
  }

 private:
  [[nodiscard]] bool reads_markings() const { return options_.collision_layer.empty(); }
  [[nodiscard]] Warnings& warnings() { return builder_.level().warnings; }

  void add_layers(const Layer& parent) {
    for (const MapNode node : parent.node.list("layers")) {
      const std::string_view name = node.text("name");
      const Markings markings = properties_.read(node, node.text("class"));
      Layer layer{.node = node,
                  .height = static_cast<std::uint32_t>(layers_.size() + 1),
                  .offset = parent.offset + node.pair("offsetx", "offsety"),
                  .solid = parent.solid,
                  .cost = markings.cost != nullptr ? markings.cost : parent.cost,
                  .overlooked = markings.overlooked.empty() ? parent.overlooked : markings.overlooked};
      if (looks_solid(name)) layer.overlooked = layer.title();
      if (reads_markings() && (means_collision(name) || means_collision(node.text("class")))) layer.solid = true;
      if (reads_markings() && markings.collides) layer.solid = markings.collides;
      if (options_.names_as_solid(name)) layer.solid = true;
      layers_.push_back(layer);
      add_layers(layer);
    }
  }

  void check_layers() const {
    std::vector<std::string_view> names;
    std::int64_t cells = 0;
    for (const Layer& layer : layers_) {
      names.push_back(layer.node.text("name"));
      for (const MapNode& holder : tile_holders(map_, layer.node)) {
        const auto side = [&](std::string_view key) {
          return std::clamp<std::int64_t>(holder.whole(key), 0, TileMap::kMaxSideCells);
        };
        cells += side("width") * side("height");
      }
    }
    options_.check_layers(names);
    check_layer_cells(cells);
  }

  void check_result() {
    if (missing_) {
      const std::string tileset = missing_->string();
      if (std::ranges::none_of(layers_, &Layer::is_solid)) {
        throw MapError(
            "needs the tileset " + tileset +
            ", which is missing, to know which tiles collide; put it there, embed it, or name a collision layer");
      }
      warnings().add("the tileset " + tileset + " is missing, so its tiles' own collision and cost are unknown");
    }
    if (builder_.level().sources.empty()) {
      warnings().add(R"(no collision was found; looked for a tile or object layer with "collision" in its name, )"
                     R"(a "collides" property that is true, objects of the class "collision", )"
                     "and tiles' own collision shapes");
    }
  }

  void for_each_layer(void (TiledReader::*read_one)(const Layer&)) {
    for (const Layer& layer : layers_) {
      try {
        std::invoke(read_one, *this, layer);
      } catch (const MapError& error) {
        throw MapError(layer.title() + " " + error.what());
      }
    }
  }

  /// A tile in a cell of a layer.
  struct Placed {
    TileNumber number;
    const Tile* tile = nullptr;
    std::optional<std::uint8_t> cost;
    Vec2 corner;  ///< The first corner of the cell, in pixels.
  };

  template <typename Visit>
  void for_each_tile(const Layer& layer, const Visit& visit) {
    Placed placed;
    for (const MapNode& holder : tile_holders(map_, layer.node)) {
      const std::int64_t width = holder.whole("width");
      const std::int64_t height = holder.whole("height");
      check_map_size(width, height);
      const Vec2 first = holder.pair("x", "y");
      const std::vector<std::uint32_t> numbers = read_tile_data(layer.node, holder, width * height);
      for (std::int64_t i = 0; i < width * height; ++i) {
        const TileNumber number{numbers[i]};
        if (number.id() == 0) continue;
        if (number.id() != placed.number.id()) look_up(layer, number, placed);
        const std::int64_t row = i / width;
        placed.number = number;
        placed.corner =
            layer.offset + projection_.to_pixels(first + Vec2{static_cast<float>(i % width), static_cast<float>(row)});
        visit(placed);
      }
    }
  }

  void look_up(const Layer& layer, TileNumber number, Placed& placed) {
    placed.tile = &tilesets_.find(number, missing_);
    const Markings& markings = placed.tile->markings;
    placed.cost = cost_of(markings.cost != nullptr ? markings.cost : layer.cost);
    if (!layer.is_solid() && !collides(*placed.tile)) note_overlooked(markings);
  }

  std::optional<std::uint8_t> cost_of(const boost::json::value* value) {
    if (value == nullptr) return std::nullopt;
    const auto known = costs_.find(value);
    return known != costs_.end() ? known->second : costs_.emplace(value, builder_.read_cost(value)).first->second;
  }

  void note_overlooked(const Markings& markings) {
    if (markings.collides || markings.overlooked.empty() || !overlooked_.insert(markings.overlooked).second) return;
    warnings().add_overlooked(markings.overlooked,
                              R"(add a "collides" property, to the class if the map has a .tiled-project)");
  }

  [[nodiscard]] bool collides(const Tile& tile) const {
    return reads_markings() && tile.markings.collides.value_or(!tile.shapes.empty());
  }

  void find_openings(const Layer& layer) {
    if (layer.is_solid()) return;
    for_each_tile(layer, [&](const Placed& placed) {
      const std::optional<bool> says = placed.tile->markings.collides ? placed.tile->markings.collides : layer.solid;
      const std::optional<std::size_t> cell = builder_.cell_of_tile(placed.corner);
      if (cell && says == false) opened_at_[*cell] = layer.height;
    });
  }

  [[nodiscard]] bool is_bridged(const Layer& layer, Vec2 corner) const {
    const std::optional<std::size_t> cell = opened_at_.empty() ? std::nullopt : builder_.cell_of_tile(corner);
    return cell && opened_at_[*cell] > layer.height;
  }

  void read_layer(const Layer& layer) {
    bool has_tiles = false;
    bool has_solid_tiles = false;
    for_each_tile(layer, [&](const Placed& placed) {
      has_tiles = true;
      if (is_bridged(layer, placed.corner)) return;
      if (placed.cost) builder_.add_cost_tile(placed.corner, *placed.cost);
      if (!layer.is_solid() && !collides(*placed.tile)) return;
      has_solid_tiles = true;
      add_solid_tile(layer, placed);
    });
    bool has_solid_objects = false;
    for (const MapNode object : layer.node.list("objects")) {
      if (read_object(layer, object)) has_solid_objects = true;
    }

    std::set<std::string>& sources = builder_.level().sources;
    if (has_solid_tiles)
      sources.insert((layer.is_solid() ? "tile " : "the properties or shapes of tiles on ") + layer.title());
    if (has_solid_objects) sources.insert("objects on " + layer.title());
    const bool has_content = has_tiles || !layer.node.list("objects").empty();
    if (has_content && !has_solid_tiles && !has_solid_objects && !layer.solid && !layer.overlooked.empty())
      warnings().add_overlooked(layer.overlooked, "name the layer in solid_layers, or with --solid-layer");
  }

  void add_solid_tile(const Layer& layer, const Placed& placed) {
    const Tile& tile = *placed.tile;
    if (layer.is_solid() || tile.shapes.empty()) return builder_.add_solid_tile(placed.corner);
    // A tile of any size stands on the bottom left corner of the box round its cell.
    const Vec2 cell = projection_.tile_pixels;
    const Vec2 own_size = placed.number.is_transposed() ? Vec2{tile.size.y, tile.size.x} : tile.size;
    const Vec2 size = tile.fills_cell ? cell : own_size;
    const Vec2 top_left = placed.corner + Vec2{projection_.isometric ? -cell.x / 2 : 0, cell.y - size.y};
    const Box picture = tile.drawn_in({top_left, top_left + size}, placed.number);
    for (const Outline& shape : tile.shapes)
      builder_.add_solid(shape.moved([&](Vec2 unit) { return point_in(picture, placed.number.flip(unit)); }));
  }

  /// Null unless the object shows a tile. A template numbers its tile by a tileset of its own.
  const Tile* tile_of(const MapNode& object) {
    if (object.find("gid") == nullptr) return nullptr;
    const TileNumber number{static_cast<std::uint32_t>(object.whole("gid"))};
    if (object.own().find("gid") != nullptr) return &tilesets_.find(number, missing_);
    const std::filesystem::path file = path_from(folder_, object.text("template"));
    const boost::json::value* tileset = MapNode(documents_.require(file, "template")).find("tileset");
    if (tileset == nullptr) return &tilesets_.find(number, missing_);
    const TiledSources sources{documents_, properties_};
    return &template_tilesets_.try_emplace(file, std::span(tileset, 1), file.parent_path(), sources)
                .first->second.find(number, missing_);
  }

  /// The ground that a tile object covers, and the shapes of its tile, in its layer's pixels.
  [[nodiscard]] std::pair<Outline, std::vector<Outline>> outlines_of(const MapNode& object, const Tile& tile) const {
    const TileNumber number{static_cast<std::uint32_t>(object.whole("gid"))};
    Vec2 size = object.pair("width", "height");
    size = {size.x != 0 ? size.x : tile.size.x, size.y != 0 ? size.y : tile.size.y};
    const Vec2 anchor = tile.anchor.value_or(Vec2{projection_.isometric ? 0.5F : 0, 1});
    const Vec2 top_left{-anchor.x * size.x, -anchor.y * size.y};
    const Box picture = tile.drawn_in({top_left, top_left + size}, {});
    const auto place = [&](Vec2 pixel) { return place_in_layer(object, projection_, pixel); };

    Outline ground = Outline::of_box(picture);
    if (projection_.isometric) {
      // The picture is upright, so it stands on a square of the grid that is as wide as itself.
      const float cells = picture.size().x / projection_.tile_pixels.x;
      ground = Outline::of_box({{-cells, -cells}, {}}).moved([&](Vec2 cell) {
        return point_in(picture, {0.5F, 1}) + projection_.to_pixels(cell);
      });
    }
    std::vector<Outline> shapes;
    shapes.reserve(tile.shapes.size());
    for (const Outline& shape : tile.shapes)
      shapes.push_back(shape.moved([&](Vec2 unit) { return place(point_in(picture, number.flip(unit))); }));
    return {ground.moved(place), std::move(shapes)};
  }

  /// Returns whether the object is solid.
  bool read_object(const Layer& layer, const MapNode& instance) {
    const MapNode object = with_template(instance, folder_, documents_);
    if (object.find("text") != nullptr) return false;
    const Tile* tile = tile_of(object);
    const auto in_map = [&](const Outline& outline) {
      return outline.moved([&](Vec2 pixel) { return pixel + layer.offset; });
    };
    const auto [outline, shapes] = tile != nullptr
                                       ? outlines_of(object, *tile)
                                       : std::pair(Outline::of_object(object, projection_), std::vector<Outline>());
    if (!object.text("name").empty()) builder_.add_place(std::string(object.text("name")), in_map(outline));

    const Markings markings = properties_.read(object, class_of(object));
    const boost::json::value* cost = markings.cost == nullptr && tile != nullptr ? tile->markings.cost : markings.cost;
    if (const auto terrain = cost_of(cost != nullptr ? cost : layer.cost)) builder_.add_cost(in_map(outline), *terrain);

    const bool marked = layer.is_solid() || means_collision(class_of(object)) || (tile != nullptr && collides(*tile));
    if (!(layer.is_solid() || reads_markings()) || !markings.collides.value_or(marked)) {
      note_overlooked(markings);
      if (tile != nullptr && !markings.collides) note_overlooked(tile->markings);
      return false;
    }
    if (shapes.empty()) builder_.add_solid(in_map(outline));
    for (const Outline& shape : shapes) builder_.add_solid(in_map(shape));
    return true;
  }

  MapNode map_;
  std::filesystem::path folder_;
  const LevelOptions& options_;
  Projection projection_;
  LevelBuilder builder_;
  Documents& documents_;
  TiledProperties properties_;
  Tilesets tilesets_;
  std::map<std::filesystem::path, Tilesets> template_tilesets_;
  std::vector<Layer> layers_;
  /// With `top_tile_decides`, by cell: the height of the top layer whose tile there is marked as not colliding.
  std::vector<std::uint32_t> opened_at_;
  std::optional<std::filesystem::path> missing_;  ///< A missing tileset from which the map uses a tile.
  std::map<const boost::json::value*, std::optional<std::uint8_t>> costs_;  ///< Each `cost` property, read once.
  std::set<std::string> overlooked_;                                        ///< Those that have had their warning.
};

}  // namespace

Level read_tiled(const MapNode& map, const std::filesystem::path& folder, const LevelOptions& options,
                 Documents& documents) {
  const Projection projection = projection_of(map);
  return TiledReader(map, folder, options, projection, extent_of(map), documents).read();
}

}  // namespace drover
