#include "server/scenario/maps/tiled_properties.h"

#include "common/data/error.h"
#include "server/scenario/maps/map_error.h"
#include "server/scenario/maps/solid_names.h"
#include "server/scenario/scenario.h"

namespace drover {

std::string_view class_of(const MapNode& node) {
  for (const MapNode& part : {node.own(), node.base()}) {
    const std::string_view name = part.text(part.text("class").empty() ? "type" : "class");
    if (!name.empty()) return name;
  }
  return {};
}

Markings TiledProperties::read(const MapNode& node, std::string_view class_name) {
  Properties properties;
  append(node.own().find("properties"), properties);
  append(node.base().find("properties"), properties);
  append(declaration_of(class_name).find("members"), properties);
  Markings markings;
  read(properties, 0, markings);
  if (markings.collides) {
    markings.overlooked.clear();
  } else if (looks_solid(class_name)) {
    markings.overlooked = "the class " + in_quotes(class_name);
  }
  return markings;
}

void TiledProperties::override_with(const boost::json::value& table, Markings& markings) {
  Properties properties;
  append(&table, properties);
  Markings given;
  read(properties, 0, given);
  if (given.collides) markings.collides = given.collides;
  if (given.cost != nullptr) markings.cost = given.cost;
}

void TiledProperties::append(const boost::json::value* properties, Properties& all) {
  const auto members_in = [](const boost::json::value* value) {
    return value != nullptr && value->is_object() ? value : nullptr;
  };
  if (properties != nullptr && properties->is_object()) {  // a class's value, or properties from before Tiled 1.2
    for (const auto& entry : properties->as_object())
      all.push_back({.name = entry.key(), .value = &entry.value(), .members = members_in(&entry.value())});
  }
  if (properties == nullptr || !properties->is_array()) return;
  for (const MapNode entry : properties->as_array()) {
    const boost::json::value* members = members_in(entry.find("value"));
    all.push_back({.name = entry.text("name"),
                   .value = entry.find("value"),
                   .type = entry.text(entry.text("propertytype").empty() ? "propertyType" : "propertytype"),
                   .members = members != nullptr ? members : entry.find("properties")});
  }
}

void TiledProperties::read(const Properties& properties, int depth, Markings& markings) {
  // Classes that hold each other could otherwise make a small file take very long.
  constexpr int kMaxDepth = 4;
  constexpr std::int64_t kMaxPropertiesRead = 100'000'000;
  properties_read_ += std::ssize(properties) + 1;
  if (properties_read_ > kMaxPropertiesRead)
    throw MapError("has more than the limit of 100 million properties, with those of its classes");

  for (const Property& property : properties) {
    if (property.value != nullptr && property.members == nullptr) read_plain(property, markings);
  }
  if (depth == kMaxDepth) return;
  // What is set anywhere comes before any default.
  for (const bool defaults : {false, true}) {
    for (const Property& property : properties) {
      Properties members;
      append(defaults ? declaration_of(property.type).find("members") : property.members, members);
      if (!members.empty()) read(members, depth + 1, markings);
    }
  }
}

void TiledProperties::read_plain(const Property& property, Markings& markings) {
  const auto is_named = [&](std::string_view name) { return same_word(property.name, name); };
  if (std::ranges::any_of(kCollidesProperties, is_named)) {
    if (!markings.collides) markings.collides = is_solid(property);
  } else if (is_named("cost")) {
    if (markings.cost == nullptr) markings.cost = property.value;
  } else if (looks_solid(property.name) && (*property.value == true || *property.value == "true")) {
    markings.overlooked = "the property " + in_quotes(property.name);
  }
}

bool TiledProperties::is_solid(const Property& property) {
  const MapNode type = declaration_of(property.type);
  const std::span<const boost::json::value> names = type.list("values");
  const double index = number_in(*property.value).value_or(-1);
  const bool is_index = type.text("storageType") == "int" && !type.flag("valuesAsFlags") && index >= 0 &&
                        index < static_cast<double>(names.size());
  return says_solid(is_index ? names[static_cast<std::size_t>(index)] : *property.value);
}

MapNode TiledProperties::declaration_of(std::string_view type) {
  if (type.empty()) return {};
  auto& types = types_ ? *types_ : types_.emplace(read_project());
  const auto found = types.find(type);
  return found != types.end() ? found->second : MapNode();
}

// The map does not name its project, so a project that cannot be read is no reason to refuse the map.
std::map<std::string_view, MapNode> TiledProperties::read_project() {
  std::map<std::string_view, MapNode> types;
  const auto warn = [this](const std::exception& error) {
    warnings_.add(std::string("the defaults of classes are unknown: ") + error.what());
  };
  try {
    const std::optional<std::filesystem::path> file = documents_.files().find_at_or_above(folder_, ".tiled-project");
    if (!file) return types;
    for (const MapNode type : MapNode(documents_.require(*file, "project")).list("propertyTypes"))
      types.emplace(type.text("name"), type);
  } catch (const MapError& error) {
    warn(error);
  } catch (const ScenarioError& error) {
    warn(error);
  }
  return types;
}

}  // namespace drover
