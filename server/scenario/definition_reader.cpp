#include "server/scenario/definition_reader.h"

#include "server/scenario/scenario.h"
#include "server/scenario/table_reader.h"
#include "server/scenario/text_file.h"
#include "server/sim/definition/names.h"
#include "server/sim/definition/problem.h"

namespace drover {
namespace {

/// The alternative that the table's `type` names.
template <typename Variant>
Variant read_type(const TableReader& table) {
  const std::vector<Variant> all = every_alternative<Variant>();
  std::vector<std::string_view> names(all.size());
  std::ranges::transform(all, names.begin(), [](const Variant& one) { return type_name(one); });
  return all[table.type(names)];
}

KindDefinition read_kind(const std::string& name, const TableReader& table) {
  KindDefinition kind{.name = name};
  table.read(parameters(kind), {"behaviors"});
  for (const TableReader& entry : table.list("behaviors")) {
    Behavior& behavior = kind.behaviors.emplace_back(Behavior{read_type<Behavior::Rule>(entry)});
    entry.read(parameters(behavior), {"type"});
  }
  return kind;
}

ObstacleDefinition read_obstacle(const TableReader& table) {
  ObstacleDefinition obstacle;
  table.read(parameters(obstacle), {"circle"});
  if (const toml::node* circle = table.find("circle")) {
    TableReader(*circle, key_in(table.key(), "circle")).read(parameters(obstacle.circle.emplace()));
  }
  return obstacle;
}

Level read_map(const TableReader& table, const std::filesystem::path& folder, Definition& definition,
               std::vector<std::string>& warnings) {
  WorldSettings& world = definition.world;
  const toml::node& key = *table.find("map");
  if (world.cell_size < 0.01F || !std::isfinite(world.cell_size))
    throw LineError(*table.find("cell_size"), "world.cell_size must be at least 0.01 m");
  try {
    Level level = load_level(path_from(folder, world.map), {world.cell_size, world.collision_layer});
    if (table.find("size") == nullptr) world.size = level.tiles.size();
    if (std::max(level.tiles.size().x, level.tiles.size().y) > kLongestSide)
      throw ScenarioError("at this cell_size it is wider than the limit of 4096 m");
    for (const std::string& warning : level.warnings) warnings.push_back(world.map + ": " + warning);
    definition.tiles = std::make_shared<const TileMap>(std::move(level.tiles));
    definition.map_shapes = std::move(level.shapes);
    return level;
  } catch (const ScenarioError& error) {
    throw LineError(key, std::string("world.map cannot be used: ") + error.what());
  }
}

/// The scenario's own path of the same name wins.
void add_map_paths(const Level& level, Definition& definition) {
  std::set<std::string> own;
  for (const PathDefinition& path : definition.paths) own.insert(path.name);
  for (const PathDefinition& path : level.paths) {
    if (!own.contains(path.name) && is_usable_name(path.name)) definition.paths.push_back(path);
  }
}

void check_format(const TableReader& file) {
  const toml::node* format = file.find("format");
  if (format == nullptr || (format->is_number() && format->value<double>() == kScenarioFormat)) return;
  throw LineError(*format, "format must be the number " + std::to_string(kScenarioFormat) +
                               "; a later format needs a later Drover");
}

}  // namespace

Definition read_definition(const toml::table& root, const std::filesystem::path& folder,
                           std::vector<std::string>& warnings) {
  TableReader file(root, "");
  check_format(file);
  file.read({}, {"format", "world", "player", "kinds", "spawns", "obstacles", "paths", "fields"});

  Definition definition;
  const toml::node* world = file.find("world");
  if (world == nullptr) throw LineError(1, "the scenario needs a [world] table with size = [width, height]");
  const TableReader world_table(*world, "world");
  const bool has_map = world_table.find("map") != nullptr;
  if (has_map) definition.world.map = "?";  // which makes the size optional
  world_table.read(parameters(definition.world));
  const Level level = has_map ? read_map(world_table, folder, definition, warnings) : Level{};
  const Level* places = has_map ? &level : nullptr;
  file = TableReader(root, "", places);

  if (const toml::node* player = file.find("player"))
    TableReader(*player, "player", places).read(parameters(definition.player));

  for (const auto& [name, table] : file.named("kinds")) definition.kinds.push_back(read_kind(name, table));
  for (const TableReader& table : file.list("spawns")) table.read(parameters(definition.spawns.emplace_back()));
  for (const TableReader& table : file.list("obstacles")) definition.obstacles.push_back(read_obstacle(table));
  for (const auto& [name, table] : file.named("paths"))
    table.read(parameters(definition.paths.emplace_back(PathDefinition{name})));
  for (const auto& [name, table] : file.named("fields")) {
    FieldDefinition& field =
        definition.fields.emplace_back(FieldDefinition{name, read_type<FieldDefinition::Rule>(table)});
    table.read(parameters(field), {"type"});
  }
  add_map_paths(level, definition);
  return definition;
}

}  // namespace drover
