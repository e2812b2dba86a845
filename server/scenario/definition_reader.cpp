#include "server/scenario/definition_reader.h"

#include "server/scenario/scenario.h"
#include "server/scenario/table_reader.h"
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

void check_format(const TableReader& file) {
  const toml::node* format = file.find("format");
  if (format == nullptr || (format->is_number() && format->value<double>() == kScenarioFormat)) return;
  throw LineError(*format, "format must be the number " + std::to_string(kScenarioFormat) +
                               "; a later format needs a later Drover");
}

}  // namespace

Definition read_definition(const toml::table& root) {
  const TableReader file(root, "");
  check_format(file);
  file.read({}, {"format", "world", "player", "kinds", "spawns", "obstacles", "paths", "fields"});

  Definition definition;
  const toml::node* world = file.find("world");
  if (world == nullptr) throw LineError(1, "the scenario needs a [world] table with size = [width, height]");
  TableReader(*world, "world").read(parameters(definition.world));
  if (const toml::node* player = file.find("player"))
    TableReader(*player, "player").read(parameters(definition.player));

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
  return definition;
}

}  // namespace drover
