#include "server/sim/definition/writer.h"

namespace drover {
namespace {

template <typename Variant>
Variant with_defaults(const Variant& rule) {
  return every_alternative<Variant>()[rule.index()];
}

BehaviorRule with_defaults(const BehaviorRule& rule) { return BehaviorRule::of_type(rule.type()); }

/// For a behaviour, a transition or a field. The key that names the type of its rule comes first.
template <typename Part>
Data with_type(const Part& part, std::string_view key) {
  Data table;
  table.add(key, {std::string(type_name(part.rule))});
  merge(table, changed_settings(part, Part{.rule = with_defaults(part.rule)}));
  return table;
}

Data to_data(const ActionDefinition& action) { return changed_settings(action); }
Data to_data(ValueDefinition value) {
  return value.min || value.max || value.visible != Visible::kAll ? changed_settings(value)
                                                                  : drover::to_data(&value.initial);
}
Data to_data(const StateDefinition& state);

template <typename Part>
Data with_circle(const Part& part) {
  Data table = changed_settings(part);
  if (part.circle) table.add("circle", changed_settings(*part.circle));
  return table;
}

Data to_data(const ZoneDefinition& zone) { return with_circle(zone); }

template <typename Part>
void add_list(Data& parent, std::string_view key, const std::vector<Part>& parts) {
  Data::List list;
  list.reserve(parts.size());
  for (const Part& part : parts) list.push_back(to_data(part));
  if (!list.empty()) parent.add(key, {std::move(list)});
}

template <typename Part>
void add_named(Data& parent, std::string_view key, const std::vector<Part>& parts) {
  Data table;
  for (const Part& part : parts) table.add(part.name, to_data(part));
  if (!parts.empty()) parent.add(key, std::move(table));
}

Data to_data(const StateDefinition& state) {
  Data table = changed_settings(state);
  add_list(table, "behaviors", state.behaviors);
  add_list(table, "transitions", state.transitions);
  return table;
}

}  // namespace

Data to_data(const PlayerSettings& player) {
  Data table = changed_settings(player);
  add_named(table, "values", player.values);
  return table;
}

Data to_data(const KindDefinition& kind) {
  Data table = changed_settings(kind);
  add_list(table, "behaviors", kind.behaviors);
  add_list(table, "transitions", kind.transitions);
  add_named(table, "values", kind.values);
  add_named(table, "states", kind.states);
  return table;
}

Data to_data(const Behavior& behavior) { return with_type(behavior, "type"); }
Data to_data(const Transition& transition) { return with_type(transition, "when"); }
Data to_data(const SpawnDefinition& spawn) { return changed_settings(spawn); }
Data to_data(const ObstacleDefinition& obstacle) { return with_circle(obstacle); }
Data to_data(const PathDefinition& path) { return changed_settings(path); }
Data to_data(const FieldDefinition& field) { return with_type(field, "type"); }

Data to_data(const Definition& definition) {
  WorldSettings plain;
  if (definition.tiles) plain.size = definition.tiles->size();
  Data world = changed_settings(definition.world, plain);
  add_named(world, "values", definition.world.values);
  std::vector<PathDefinition> own_paths = definition.paths;
  std::erase_if(own_paths, [](const PathDefinition& path) { return path.from_map; });

  Data scenario;
  scenario.add("format", {kScenarioFormat});
  scenario.add("world", std::move(world));
  if (Data player = to_data(definition.player); !player.is_empty_table()) scenario.add("player", std::move(player));
  add_named(scenario, "actions", definition.actions);
  add_named(scenario, "kinds", definition.kinds);
  add_list(scenario, "spawns", definition.spawns);
  add_list(scenario, "obstacles", definition.obstacles);
  add_named(scenario, "paths", own_paths);
  add_named(scenario, "fields", definition.fields);
  add_named(scenario, "zones", definition.zones);
  return scenario;
}

}  // namespace drover
