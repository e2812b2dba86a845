#include "server/scenario/maps/document.h"

#include <boost/json/serialize.hpp>
#include <charconv>

#include "common/data/error.h"
#include "server/scenario/maps/level.h"
#include "server/scenario/maps/map_error.h"
#include "server/scenario/maps/map_json.h"
#include "server/scenario/maps/tiled_xml.h"
#include "server/scenario/syntax.h"
#include "server/scenario/text_file.h"

namespace drover {
namespace {

namespace json = boost::json;

bool is_xml(std::string_view text) {
  const std::size_t start = text.find_first_of("<{[");
  return start != std::string_view::npos && text[start] == '<';
}

double checked_number(const json::value& value, std::string_view key) {
  if (const std::optional<double> number = number_in(value)) return *number;
  throw MapError("has " + quote(value) + " for " + in_quotes(key) + ", which must be a number");
}

}  // namespace

json::value parse_document(const std::string& bytes) {
  const auto parse = [](std::string_view text) { return is_xml(text) ? parse_tiled_xml(text) : parse_map_json(text); };
  if (is_plain_ascii(bytes)) return parse(bytes);  // spares a large map a copy
  std::string text = to_plain_utf8(bytes);
  const Syntax syntax = is_xml(text) ? Syntax::kXml : Syntax::kJson;
  return parse(with_plain_spaces(std::move(text), syntax));
}

std::optional<double> number_in(const json::value& value) {
  double number = std::numeric_limits<double>::quiet_NaN();
  if (value.is_number()) number = value.to_number<double>();
  const json::string* text = value.if_string();
  if (text != nullptr && std::from_chars(text->begin(), text->end(), number).ptr != text->end()) return std::nullopt;
  return std::abs(number) <= 0x1p32 ? std::optional(number) : std::nullopt;
}

std::string quote(const json::value& value) {
  return in_quotes(value.is_string() ? std::string(value.as_string()) : serialize(value));
}

const json::value* MapNode::find(std::string_view key) const {
  for (const json::object* object : {object_, base_}) {
    const json::value* value = object != nullptr ? object->if_contains(key) : nullptr;
    if (value != nullptr && !value->is_null()) return value;
  }
  return nullptr;
}

MapNode MapNode::child(std::string_view key) const {
  const json::value* value = find(key);
  return value != nullptr ? MapNode(*value) : MapNode();
}

std::span<const json::value> MapNode::list(std::string_view key) const {
  const json::value* value = find(key);
  if (value == nullptr || !value->is_array()) return {};
  return {value->as_array().data(), value->as_array().size()};
}

std::string_view MapNode::text(std::string_view key) const {
  const json::value* value = find(key);
  return value != nullptr && value->is_string() ? std::string_view(value->as_string()) : std::string_view();
}

double MapNode::number(std::string_view key, double fallback) const {
  const json::value* value = find(key);
  return value != nullptr ? checked_number(*value, key) : fallback;
}

Vec2 MapNode::pair(std::string_view x_key, std::string_view y_key, Vec2 fallback) const {
  return {static_cast<float>(number(x_key, fallback.x)), static_cast<float>(number(y_key, fallback.y))};
}

Vec2 MapNode::pair(std::string_view key) const {
  const std::span<const json::value> both = list(key);
  if (find(key) == nullptr) return {};
  if (both.size() != 2) throw MapError("has a " + in_quotes(key) + " that is not a pair of numbers");
  return {static_cast<float>(checked_number(both[0], key)), static_cast<float>(checked_number(both[1], key))};
}

bool MapNode::flag(std::string_view key) const {
  const json::value* value = find(key);
  if (value == nullptr) return false;
  return value->is_bool() ? value->as_bool() : same_word(text(key), "true") || number_in(*value).value_or(0) != 0;
}

const json::value* Documents::open(const std::filesystem::path& file) {
  auto& document = documents_[file.lexically_normal()];
  if (document) return &*document;
  if (const std::string* bytes = files_.find(file, kMaxMapBytes)) {
    try {
      document = parse_document(*bytes);
    } catch (const MapError& error) {
      throw MapError("uses " + file.string() + ", where " + error.what());
    }
  }
  return document ? &*document : nullptr;
}

const json::value& Documents::require(const std::filesystem::path& file, const std::string& noun) {
  if (const json::value* document = open(file)) return *document;
  throw MapError("needs the " + noun + " " + file.string() + ", which is missing");
}

}  // namespace drover
