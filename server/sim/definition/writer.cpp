#include "server/sim/definition/writer.h"

#include <charconv>
#include <cmath>

#include "common/data/error.h"

namespace drover {
namespace {

/// The number that a person would have typed: 0.1, and not 0.10000000149.
Data number(float value) {
  const std::string digits = to_text(value);
  double typed = value;
  std::from_chars(digits.data(), digits.data() + digits.size(), typed);
  return {to_float(typed) == value ? typed : value};
}

/// The width that gives `max` back when it is added to `min`, with as few digits as will do.
float span_between(float min, float max) {
  const float span = max - min;
  for (const float tried :
       {std::round(span * 100) / 100, span, std::nextafter(span, 0.F), std::nextafter(span, kUnlimited)}) {
    if (min + tried == max) return tried;
  }
  return span;
}

struct ValueWriter {
  Data operator()(const Data* value) const { return *value; }
  Data operator()(const bool* value) const { return {*value}; }
  Data operator()(const std::int64_t* value) const { return {*value}; }
  Data operator()(const AgentId* value) const { return {std::int64_t{*value}}; }
  Data operator()(const float* value) const { return number(*value); }
  Data operator()(const std::string* value) const { return value->empty() ? Data{} : Data{*value}; }
  Data operator()(const Reference* value) const { return (*this)(&value->name); }
  Data operator()(const Choice& choice) const { return {std::string(choice.names[choice.chosen])}; }
  Data operator()(const Vec2* value) const { return {Data::List{number(value->x), number(value->y)}}; }

  Data operator()(const Box* box) const {
    if (box->min == box->max) return (*this)(&box->min);
    return {Data::List{number(box->min.x), number(box->min.y), number(span_between(box->min.x, box->max.x)),
                       number(span_between(box->min.y, box->max.y))}};
  }

  Data operator()(const Color* color) const {
    std::string text(7, '0');
    std::to_chars(text.data(), text.data() + text.size(), color->rgb | 0x1000000U,
                  16);  // the top digit keeps the zeros
    text.front() = '#';
    return {text};
  }

  Data operator()(const Target* target) const {
    if (target->is == Target::Is::kGoal) return {std::string("goal")};
    return target->is == Target::Is::kPoint ? (*this)(&target->point) : (*this)(&target->kind);
  }

  Data operator()(const NamedNumbers* values) const {
    Data table;
    for (const auto& [name, value] : *values) table.add(name, number(value));
    return table;
  }

  template <typename Value>
  Data operator()(const std::optional<Value>* value) const {
    return *value ? (*this)(&**value) : Data{};
  }

  template <typename Value>
  Data operator()(const std::vector<Value>* values) const {
    Data::List list;
    list.reserve(values->size());
    for (const Value& value : *values) list.push_back((*this)(&value));
    return list.empty() ? Data{} : Data{std::move(list)};
  }
};

/// For a part whose `rule` is a variant. The key that names the alternative comes first.
template <typename Part>
Data with_type(const Part& part, std::string_view key) {
  Data table;
  table.add(key, {std::string(type_name(part.rule))});
  merge(table, changed_settings(part, Part{.rule = every_alternative<typename Part::Rule>()[part.rule.index()]}));
  return table;
}

Data to_data(const Transition& transition) { return with_type(transition, "when"); }
Data to_data(const ActionDefinition& action) { return changed_settings(action); }
Data to_data(const ValueDefinition& value) {
  return value.min || value.max ? changed_settings(value) : number(value.initial);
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

Data to_data(const Parameter::Value& value) { return std::visit(ValueWriter{}, value); }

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
