#include "server/scenario/maps/tiled_xml.h"

#include <pugixml.hpp>
#include <sstream>

#include "server/scenario/maps/map_error.h"

namespace drover {
namespace {

namespace json = boost::json;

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
  if (depth > kMaxMapDepth) throw MapError("nests deeper than the limit of " + std::to_string(kMaxMapDepth));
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
        list_in(object, name).push_back(recast(property, depth + 1));
    } else if (parent == "template" || parent == "tile" || name == "tileoffset" || name == "grid" || name == "text") {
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

}  // namespace

json::value parse_tiled_xml(std::string_view text) {
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) throw syntax_error(text, result.offset, std::string("XML: ") + result.description());
  return recast(document.document_element(), 0);
}

}  // namespace drover
