#include "server/sim/definition/reader.h"

#include "server/sim/definition/names.h"

namespace drover {
namespace {

void read(const TableReader& table, StateDefinition& state);
void read(const TableReader& table, ZoneDefinition& zone);
void read(const TableReader& table, ActionDefinition& action) { table.read(parameters(action)); }

template <typename Part>
std::vector<Part> read_list(const TableReader& parent, std::string_view key) {
  std::vector<Part> parts;
  for (const TableReader& table : parent.list(key)) read(table, parts.emplace_back());
  return parts;
}

template <typename Part>
std::vector<Part> read_named(const TableReader& parent, std::string_view key) {
  std::vector<Part> parts;
  for (const auto& [name, table] : parent.named(key)) read(table, parts.emplace_back(Part{.name = name}));
  return parts;
}

/// A value is declared by a table, or by just its initial number.
std::vector<ValueDefinition> read_values(const TableReader& parent) {
  std::vector<ValueDefinition> values;
  const std::optional<TableReader> table = parent.table("values");
  if (!table) return values;
  for (const auto& [name, data] : table->entries()) {
    if (data.is_null()) continue;
    ValueDefinition& value = values.emplace_back(ValueDefinition{.name = name});
    if (data.as<Data::Table>() != nullptr) {
      TableReader(data, key_in(table->key(), name)).read(parameters(value));
    } else {
      read_value(data, key_in(table->key(), name), &value.initial);
    }
  }
  return values;
}

void read_circle(const TableReader& parent, std::optional<CircleDefinition>& circle) {
  if (const std::optional<TableReader> table = parent.table("circle")) table->read(parameters(circle.emplace()));
}

void read(const TableReader& table, StateDefinition& state) {
  table.read(parameters(state), {"behaviors", "transitions"});
  state.behaviors = read_list<Behavior>(table, "behaviors");
  state.transitions = read_list<Transition>(table, "transitions");
}

void read(const TableReader& table, ZoneDefinition& zone) {
  table.read(parameters(zone), {"circle"});
  read_circle(table, zone.circle);
}

/// The table of a kind, laid over those of the kinds that it is `like`. `chain` has the kinds that lead to this one.
Data inherited_table(const Data& kinds, const std::string& name, std::vector<std::string>& chain) {
  constexpr std::size_t kMaxChain = 32;
  const auto& entries = *kinds.as<Data::Table>();
  const Data& own = std::ranges::find(entries, name, &Entry::key)->data;
  const Data* like = own.find("like");
  if (like == nullptr) return own;

  const std::string key = key_in(key_in("kinds", name), "like");
  std::string base;
  read_value(*like, key, &base);
  if (std::ranges::count(entries, base, &Entry::key) == 0) {
    std::vector<std::string_view> known(entries.size());
    std::ranges::transform(entries, known.begin(), [](const Entry& entry) { return std::string_view(entry.key); });
    throw DefinitionError(key, "names an unknown kind, " + in_quotes(base) + "; " + suggest(base, known));
  }
  chain.push_back(name);
  require(std::ranges::count(chain, base) == 0, key, "leads round in a circle");
  require(chain.size() <= kMaxChain, key, "makes a chain of more than the limit of 32 kinds");
  Data table = inherited_table(kinds, base, chain);
  merge(table, own);
  table.erase("like");
  return table;
}

std::vector<KindDefinition> read_kinds(const TableReader& file, const Places* places) {
  const std::vector<std::pair<std::string, TableReader>> tables = file.named("kinds");
  require_at_most(kMaxKinds, tables.size(), "kinds");
  std::vector<KindDefinition> kinds;
  for (const auto& [name, table] : tables) {
    std::vector<std::string> chain;
    const Data whole = inherited_table(*file.data().find("kinds"), name, chain);
    read(TableReader(whole, table.key(), places), kinds.emplace_back(KindDefinition{.name = name}));
  }
  return kinds;
}

void check_format(const Data& scenario) {
  const Data* format = scenario.find("format");
  if (format == nullptr || *format == Data{kScenarioFormat} || *format == Data{static_cast<double>(kScenarioFormat)})
    return;
  throw DefinitionError(
      "format", "must be the number " + std::to_string(kScenarioFormat) + "; a later format needs a later Drover");
}

void read_world(const TableReader& file, const MapLoader& load_map, Definition& definition) {
  const std::optional<TableReader> table = file.table("world");
  if (!table) throw DefinitionError("the scenario", "needs a [world] table with size = [width, height]");
  WorldSettings& world = definition.world;
  if (table->data().find("map") != nullptr) world.map = "?";  // which makes the size optional
  table->read(parameters(world), {"values"});
  world.values = read_values(*table);
  if (const Data* rules = file.data().find("rules")) {
    if (!world.rules.empty()) throw DefinitionError("rules", "is given under [world] too; keep one");
    read_value(*rules, "rules", &world.rules);
  }
  if (world.map.empty()) return;
  if (world.cell_size < 0.01F || !std::isfinite(world.cell_size))
    throw DefinitionError("world.cell_size", "must be at least 0.01 m");
  load_map(definition);
  if (table->data().find("size") == nullptr) world.size = definition.tiles->size();
}

/// A path of the map is left out if the scenario has its own path of that name.
void add_map_paths(const std::vector<PathDefinition>& from_map, Definition& definition) {
  std::set<std::string> own;
  for (const PathDefinition& path : definition.paths) own.insert(path.name);
  for (const PathDefinition& path : from_map) {
    if (!own.contains(path.name) && is_usable_name(path.name)) definition.paths.emplace_back(path).from_map = true;
  }
}

}  // namespace

void read(const TableReader& table, PlayerSettings& player) {
  table.read(parameters(player), {"values"});
  player.values = read_values(table);
}

void read(const TableReader& table, KindDefinition& kind) {
  table.read(parameters(kind), {"behaviors", "states", "transitions", "values"});
  kind.behaviors = read_list<Behavior>(table, "behaviors");
  kind.states = read_named<StateDefinition>(table, "states");
  kind.transitions = read_list<Transition>(table, "transitions");
  kind.values = read_values(table);
}

void read(const TableReader& table, Behavior& behavior) {
  behavior.rule = table.choose_type("type", behavior_types());
  table.read(parameters(behavior), {"type"});
}

void read(const TableReader& table, Transition& transition) {
  transition.rule = table.choose_type("when", every_alternative<Transition::Rule>());
  table.read(parameters(transition), {"when"});
}

void read(const TableReader& table, SpawnDefinition& spawn) { table.read(parameters(spawn)); }

void read(const TableReader& table, ObstacleDefinition& obstacle) {
  table.read(parameters(obstacle), {"circle"});
  read_circle(table, obstacle.circle);
}

void read(const TableReader& table, PathDefinition& path) { table.read(parameters(path)); }

void read(const TableReader& table, FieldDefinition& field) {
  field.rule = table.choose_type("type", every_alternative<FieldDefinition::Rule>());
  table.read(parameters(field), {"type"});
}

MapLoader map_of(const Definition& loaded) {
  return [&loaded](Definition& fresh) {
    require(loaded.tiles != nullptr, "world", "cannot change while the world runs");
    fresh.tiles = loaded.tiles;
    fresh.map_shapes = loaded.map_shapes;
    fresh.places = loaded.places;
    std::ranges::copy_if(loaded.paths, std::back_inserter(fresh.paths), &PathDefinition::from_map);
  };
}

Definition read_definition(const Data& scenario, const MapLoader& load_map) {
  TableReader file(scenario, "");
  check_format(scenario);
  file.read({}, {"format", "rules", "world", "player", "kinds", "spawns", "obstacles", "paths", "fields", "zones",
                 "actions"});
  Definition definition;
  read_world(file, load_map, definition);

  file = TableReader(scenario, "", definition.places.get());
  if (const std::optional<TableReader> player = file.table("player")) read(*player, definition.player);
  definition.kinds = read_kinds(file, definition.places.get());
  definition.spawns = read_list<SpawnDefinition>(file, "spawns");
  definition.obstacles = read_list<ObstacleDefinition>(file, "obstacles");
  add_map_paths(std::exchange(definition.paths, read_named<PathDefinition>(file, "paths")), definition);
  definition.fields = read_named<FieldDefinition>(file, "fields");
  definition.zones = read_named<ZoneDefinition>(file, "zones");
  definition.actions = read_named<ActionDefinition>(file, "actions");
  return definition;
}

}  // namespace drover
