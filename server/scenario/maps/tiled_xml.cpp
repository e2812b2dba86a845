#include "server/scenario/maps/tiled_document.h"

#include <boost/json/parse.hpp>
#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>
#include <charconv>
#include <pugixml.hpp>
#include <sstream>

#include "common/data/error.h"
#include "server/scenario/maps/map_error.h"
#include "server/sim/definition/names.h"

namespace drover {
namespace {

namespace json = boost::json;

constexpr std::size_t kMaxDepth = 64;

[[noreturn]] void refuse_syntax(std::string_view text, std::size_t offset, const std::string& what) {
  const std::string_view before = text.substr(0, offset);
  const bool at_end = text.find_first_not_of(" \t\n", offset + 1) == std::string_view::npos;
  throw MapError("line " + std::to_string(std::ranges::count(before, '\n') + 1) + " is not valid " + what +
                 (at_end ? "; the file seems cut short" : ""));
}

json::array& list_in(json::object& object, std::string_view key) {
  json::value& value = object[key];
  return value.is_array() ? value.as_array() : value.emplace_array();
}

json::array points_of(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream numbers(text);
  json::array points;
  for (std::string x, y; numbers >> x >> y;) points.push_back(json::object{{"x", x}, {"y", y}});
  return points;
}

/// The tiles of a `data` or `chunk` element, as text. A list of `tile` elements is converted to CSV.
std::string tiles_of(const pugi::xml_node& node) {
  std::string text = node.child_value();
  for (const pugi::xml_node& tile : node.children("tile"))
    text.append(tile.attribute("gid").as_string("0")).append(",");
  return text;
}

json::object attributes_of(const pugi::xml_node& node) {
  json::object object;
  for (const pugi::xml_attribute& attribute : node.attributes()) object[attribute.name()] = attribute.value();
  return object;
}

void add_data(const pugi::xml_node& data, json::object& layer) {
  for (const auto& attribute : attributes_of(data)) layer[attribute.key()] = attribute.value();
  layer["data"] = tiles_of(data);
  for (const pugi::xml_node& chunk : data.children("chunk")) {
    list_in(layer, "chunks").emplace_back(attributes_of(chunk)).as_object()["data"] = tiles_of(chunk);
  }
}

json::object recast(const pugi::xml_node& node, std::size_t depth) {
  if (depth > kMaxDepth) throw MapError("nests deeper than the limit of " + std::to_string(kMaxDepth));
  json::object object = attributes_of(node);
  const std::string_view parent = node.name();
  for (const pugi::xml_node& child : node.children()) {
    const std::string name = child.name();
    if (name == "data") {
      add_data(child, object);
    } else if (name == "polygon" || name == "polyline") {
      object[name] = points_of(child.attribute("points").value());
    } else if (name == "ellipse" || name == "point" || name == "capsule") {
      object[name] = true;
    } else if (name == "properties") {
      for (const pugi::xml_node& property : child.children("property"))
        list_in(object, name).push_back(attributes_of(property));
    } else if (parent == "template" || parent == "tile" || name == "tileoffset" || name == "text") {
      object[name] = recast(child, depth + 1);
    } else if (name == "layer" || name == "objectgroup" || name == "group") {
      list_in(object, "layers").emplace_back(recast(child, depth + 1)).as_object()["type"] =
          name == "layer" ? "tilelayer" : name;
    } else if (name == "tileset" || name == "tile" || name == "object") {
      list_in(object, name + "s").push_back(recast(child, depth + 1));
    }
  }
  return object;
}

double to_number(const json::value& value, std::string_view key) {
  double number = std::numeric_limits<double>::quiet_NaN();
  if (value.is_number()) number = value.to_number<double>();
  if (const json::string* text = value.if_string();
      text != nullptr && std::from_chars(text->begin(), text->end(), number).ptr != text->end()) {
    number = std::numeric_limits<double>::quiet_NaN();
  }
  if (std::abs(number) <= 0x1p32) return number;
  throw MapError("has " + in_quotes(value.is_string() ? std::string(value.as_string()) : serialize(value)) + " for " +
                 in_quotes(key) + ", which must be a number");
}

bool to_flag(const json::value& value) {
  if (const json::string* text = value.if_string())
    return same_word(*text, "true") || same_word(*text, "yes") || *text == "1";
  return value.is_bool() ? value.as_bool() : value.is_number() && value.to_number<double>() != 0;
}

}  // namespace

json::value parse_tiled_document(const std::string& text) {
  if (const std::size_t start = text.find_first_not_of(" \t\n"); start != std::string::npos && text[start] == '<') {
    pugi::xml_document document;
    const pugi::xml_parse_result result =
        document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) refuse_syntax(text, result.offset, std::string("XML: ") + result.description());
    return recast(document.document_element(), 0);
  }
  json::parse_options options;
  options.max_depth = 2 * kMaxDepth;
  options.allow_comments = options.allow_trailing_commas = true;
  json::parser parser({}, options);
  boost::system::error_code error;
  const std::size_t read = parser.write(text, error);
  if (error) refuse_syntax(text, read, "JSON: " + error.message());
  return parser.release();
}

const json::value* TiledNode::find(std::string_view key) const {
  for (const json::object* object : {object_, base_}) {
    if (const json::value* value = object != nullptr ? object->if_contains(key) : nullptr) return value;
  }
  return nullptr;
}

TiledNode TiledNode::child(std::string_view key) const {
  const json::value* value = find(key);
  return value != nullptr ? TiledNode(*value) : TiledNode();
}

std::span<const json::value> TiledNode::list(std::string_view key) const {
  const json::value* value = find(key);
  if (value == nullptr || !value->is_array()) return {};
  return {value->as_array().data(), value->as_array().size()};
}

std::string_view TiledNode::text(std::string_view key) const {
  const json::value* value = find(key);
  return value != nullptr && value->is_string() ? std::string_view(value->as_string()) : std::string_view();
}

double TiledNode::number(std::string_view key, double fallback) const {
  const json::value* value = find(key);
  return value != nullptr ? to_number(*value, key) : fallback;
}

bool TiledNode::flag(std::string_view key) const {
  const json::value* value = find(key);
  return value != nullptr && to_flag(*value);
}

const json::value* TiledNode::property(std::string_view name) const {
  for (const json::object* object : {object_, base_}) {
    const json::value* all = object != nullptr ? object->if_contains("properties") : nullptr;
    if (all != nullptr && all->is_object()) {  // as Tiled wrote them before 1.2
      for (const auto& entry : all->as_object()) {
        if (same_word(entry.key(), name)) return &entry.value();
      }
    } else if (all != nullptr && all->is_array()) {
      for (const TiledNode entry : all->as_array()) {
        if (same_word(entry.text("name"), name)) return entry.find("value");
      }
    }
  }
  return nullptr;
}

std::optional<bool> TiledNode::flag_property(std::string_view name) const {
  const json::value* value = property(name);
  return value != nullptr ? std::optional(to_flag(*value)) : std::nullopt;
}

std::optional<double> TiledNode::number_property(std::string_view name) const {
  const json::value* value = property(name);
  return value != nullptr ? std::optional(to_number(*value, name)) : std::nullopt;
}

}  // namespace drover
