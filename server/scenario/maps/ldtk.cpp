#include "server/scenario/maps/ldtk.h"

#include "common/data/error.h"
#include "server/scenario/maps/level_builder.h"
#include "server/scenario/maps/map_error.h"
#include "server/scenario/maps/solid_names.h"
#include "server/scenario/maps/tile_data.h"
#include "server/scenario/text_file.h"

namespace drover {
namespace {

constexpr const char* kHowToName = "name it in solid_layers, or with --solid-layer";

/// `wanted` is a level's identifier or iid. If it is empty, the first level is taken.
MapNode choose_level(const MapNode& project, const std::string& wanted) {
  std::vector<MapNode> levels(project.list("levels").begin(), project.list("levels").end());
  for (const MapNode world : project.list("worlds"))
    levels.insert(levels.end(), world.list("levels").begin(), world.list("levels").end());
  if (project.find("layerInstances") != nullptr) levels.push_back(project);
  if (levels.empty()) throw MapError("is an LDtk project with no levels");

  std::vector<std::string_view> names;
  for (const MapNode& level : levels) {
    if (wanted.empty() || same_word(level.text("identifier"), wanted) || level.text("iid") == wanted) return level;
    names.push_back(level.text("identifier"));
  }
  throw MapError("has no level " + in_quotes(wanted) + "; " + suggest(wanted, names));
}

/// The side of a cell in pixels: that of the finest IntGrid layer, or failing that, of the finest layer.
float cell_pixels_of(const MapNode& project, const MapNode& level) {
  std::optional<std::pair<bool, double>> best;
  for (const MapNode layer : level.list("layerInstances")) {
    const std::pair candidate(layer.text("__type") != "IntGrid", layer.number("__gridSize"));
    if (candidate.second < 1) throw MapError("has a layer whose __gridSize is less than 1");
    best = std::min(best.value_or(candidate), candidate);
  }
  return static_cast<float>(best ? best->second : std::max(project.number("defaultGridSize", 16), 1.0));
}

TileMap empty_tiles(const MapNode& level, float cell_pixels, float cell_size) {
  const auto width = static_cast<std::int64_t>(std::ceil(level.number("pxWid") / cell_pixels));
  const auto height = static_cast<std::int64_t>(std::ceil(level.number("pxHei") / cell_pixels));
  check_map_size(width, height);
  return {static_cast<int>(width), static_cast<int>(height), cell_size};
}

/// The value of the entity's field of this name, in any letter case. Null if it has none.
const boost::json::value* field_of(const MapNode& entity, std::string_view name) {
  for (const MapNode field : entity.list("fieldInstances")) {
    if (same_word(field.text("__identifier"), name)) return field.find("__value");
  }
  return nullptr;
}

std::optional<bool> entity_collides(const MapNode& entity) {
  for (const std::string_view name : kCollidesProperties) {
    if (const boost::json::value* value = field_of(entity, name)) return says_solid(*value);
  }
  const auto is_mark = [](const boost::json::value& tag) {
    return tag.is_string() && means_collision(tag.as_string());
  };
  if (means_collision(entity.text("__identifier")) || std::ranges::any_of(entity.list("__tags"), is_mark)) return true;
  return std::nullopt;
}

class LdtkReader {
 public:
  LdtkReader(const MapNode& project, const MapNode& level, const LevelOptions& options)
      : level_(level),
        options_(options),
        cell_pixels_(cell_pixels_of(project, level)),
        builder_(empty_tiles(level, cell_pixels_, options.cell_size), {{cell_pixels_, cell_pixels_}}, {}) {
    for (const MapNode layer : project.child("defs").list("layers")) {
      for (const MapNode value : layer.list("intGridValues"))
        value_names_[layer.text("identifier")][value.whole("value")] = value.text("identifier");
    }
  }

  Level read() {
    check_layers();
    for (const MapNode node : level_.list("layerInstances")) {
      const std::string_view name = node.text("__identifier");
      const Layer layer{.node = node,
                        .title = "layer " + in_quotes(name),
                        .offset = node.pair("__pxTotalOffsetX", "__pxTotalOffsetY"),
                        .grid = static_cast<float>(node.number("__gridSize")),
                        .solid = is_solid(name)};
      try {
        read_layer(layer);
      } catch (const MapError& error) {
        throw MapError(layer.title + " " + error.what());
      }
    }
    Level& level = builder_.level();
    if (level.sources.empty()) {
      level.warnings.add(
          R"(no collision was found; looked for a layer, an IntGrid value or an entity with "collision" )"
          R"(in its name, and entities with a "collides" field that is true)");
    }
    return std::move(level);
  }

 private:
  struct Layer {
    MapNode node;
    std::string title;
    Vec2 offset;
    float grid = 1;  ///< The side of the layer's own cells, in pixels.
    bool solid = false;
  };

  /// For the name of a layer, or of an IntGrid value.
  [[nodiscard]] bool is_solid(std::string_view name) const {
    return options_.names_as_solid(name) || (options_.collision_layer.empty() && means_collision(name));
  }

  void check_layers() const {
    std::vector<std::string_view> names;
    std::int64_t cells = 0;
    for (const MapNode layer : level_.list("layerInstances")) {
      names.push_back(layer.text("__identifier"));
      if (layer.text("__type") != "IntGrid") continue;
      check_map_size(layer.whole("__cWid"), layer.whole("__cHei"));
      cells += layer.whole("__cWid") * layer.whole("__cHei");
    }
    for (const auto& [layer, values] : value_names_) {
      for (const auto& [value, name] : values) {
        if (!name.empty()) names.push_back(name);
      }
    }
    options_.check_layers(names);
    check_layer_cells(cells);
  }

  void read_layer(const Layer& layer) {
    const std::string_view type = layer.node.text("__type");
    bool has_solid = false;
    if (type == "IntGrid") {
      has_solid = read_int_grid(layer);
    } else if (type == "Entities") {
      for (const MapNode entity : layer.node.list("entityInstances")) {
        if (read_entity(layer, entity)) has_solid = true;
      }
    } else if (layer.solid) {
      for (const MapNode tile : layer.node.list(type == "Tiles" ? "gridTiles" : "autoLayerTiles")) {
        add_solid_cell(layer, tile.pair("px"));
        has_solid = true;
      }
    }
    if (has_solid) builder_.level().sources.insert(layer.title);
    if (!has_solid && !layer.solid && looks_solid(layer.node.text("__identifier")))
      builder_.level().warnings.add_overlooked(layer.title, kHowToName);
  }

  void add_solid_cell(const Layer& layer, Vec2 pixel) {
    const Vec2 corner = layer.offset + pixel;
    if (layer.grid == cell_pixels_) return builder_.add_solid_tile(corner);
    builder_.add_solid(Outline::of_box({corner, corner + Vec2{layer.grid, layer.grid}}));
  }

  bool is_value_solid(const Layer& layer, std::uint32_t value) {
    const std::string_view name = value_names_[layer.node.text("__identifier")][value];
    if (is_solid(name) || (layer.solid && !means_passable(name))) return true;
    if (looks_solid(name))
      builder_.level().warnings.add_overlooked("the value " + in_quotes(name) + " of " + layer.title, kHowToName);
    return false;
  }

  /// Returns whether any cell is solid.
  bool read_int_grid(const Layer& layer) {
    if (layer.node.find("intGridCsv") == nullptr) throw MapError("has no intGridCsv; save it with LDtk 0.8 or later");
    const std::int64_t width = layer.node.whole("__cWid");
    const std::vector<std::uint32_t> values =
        read_cell_list(layer.node, "intGridCsv", width * layer.node.whole("__cHei"));
    std::map<std::uint32_t, bool> solid_values;
    bool has_solid = false;
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
      if (values[i] == 0) continue;
      const auto [solid, is_new] = solid_values.try_emplace(values[i]);
      if (is_new) solid->second = is_value_solid(layer, values[i]);
      if (!solid->second) continue;
      const std::int64_t row = i / width;
      add_solid_cell(layer, Vec2{static_cast<float>(i % width), static_cast<float>(row)} * layer.grid);
      has_solid = true;
    }
    return has_solid;
  }

  /// Returns whether the entity is solid.
  bool read_entity(const Layer& layer, const MapNode& entity) {
    const Vec2 size = entity.pair("width", "height");
    const Vec2 pivot = entity.pair("__pivot");
    const Vec2 corner = layer.offset + entity.pair("px") - Vec2{pivot.x * size.x, pivot.y * size.y};
    const Box box{corner, corner + size};
    const std::string type(entity.text("__identifier"));
    builder_.add_place(type, Outline::of_box(box));
    const boost::json::value* field = field_of(entity, "name");
    const std::string name = field != nullptr && field->is_string() ? std::string(field->as_string()) : "";
    if (!name.empty() && name != type) builder_.add_place(name, Outline::of_box(box));
    add_paths(layer, entity, name.empty() ? type : name, box.center());
    if (const auto cost = builder_.read_cost(field_of(entity, "cost"))) builder_.add_cost(Outline::of_box(box), *cost);

    const std::optional<bool> collides = entity_collides(entity);
    if ((layer.solid || options_.collision_layer.empty()) && collides.value_or(layer.solid)) {
      builder_.add_solid(Outline::of_box(box));
      return true;
    }
    if (!collides && looks_solid(type))
      builder_.level().warnings.add_overlooked("the entity " + in_quotes(type), R"(give it a "collides" field)");
    return false;
  }

  /// A field that is a list of points, such as a guard's patrol, is a path that starts at the entity.
  void add_paths(const Layer& layer, const MapNode& entity, const std::string& name, Vec2 start) {
    for (const MapNode field : entity.list("fieldInstances")) {
      if (field.text("__type") != "Array<Point>" || field.list("__value").empty()) continue;
      Outline path{.points = {start}, .drawn = true};
      for (const MapNode point : field.list("__value")) {
        if (point.find("cx") != nullptr)
          path.points.push_back(layer.offset + (point.pair("cx", "cy") + Vec2{0.5F, 0.5F}) * layer.grid);
      }
      builder_.add_place(name + "_" + std::string(field.text("__identifier")), path);
    }
  }

  MapNode level_;
  const LevelOptions& options_;
  float cell_pixels_;
  LevelBuilder builder_;
  std::map<std::string_view, std::map<std::int64_t, std::string_view>> value_names_;  ///< By layer, and then by value.
};

}  // namespace

bool is_ldtk(const MapNode& document) {
  return document.find("orientation") == nullptr &&
         (document.find("jsonVersion") != nullptr || document.find("levels") != nullptr ||
          document.find("layerInstances") != nullptr);
}

Level read_ldtk(const MapNode& project, const std::filesystem::path& folder, const LevelOptions& options,
                Documents& documents) {
  MapNode level = choose_level(project, options.level);
  if (level.find("layerInstances") == nullptr && !level.text("externalRelPath").empty())
    level = documents.require(path_from(folder, level.text("externalRelPath")), "level");
  return LdtkReader(project, level, options).read();
}

}  // namespace drover
