#include "common/data/json_text.h"

#include <array>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <charconv>
#include <cmath>

#include "common/data/error.h"

namespace drover {
namespace {

namespace json = boost::json;

Data from_json(const json::value& value, const std::string& key) {
  if (const json::object* object = value.if_object()) {
    Data::Table table;
    for (const auto& entry : *object) table.push_back({std::string(entry.key()), from_json(entry.value(), key)});
    return {std::move(table)};
  }
  if (const json::array* array = value.if_array()) {
    Data::List list;
    for (const json::value& item : *array) list.push_back(from_json(item, key));
    return {std::move(list)};
  }
  if (const json::string* text = value.if_string()) return {std::string(text->data(), text->size())};
  if (const bool* flag = value.if_bool()) return {*flag};
  if (const std::int64_t* whole = value.if_int64()) return {*whole};
  if (value.is_null()) return {};
  const auto number = value.to_number<double>();
  require(std::isfinite(number), key, "has a number that is too large");
  return {number};
}

/// Boost.JSON would write 1.5 as 1.5E0, so it is left only the strings.
struct JsonTextWriter {
  std::string& out;
  const std::string& key;

  void operator()(std::monostate /*nothing*/) const { out += "null"; }
  void operator()(bool flag) const { out += flag ? "true" : "false"; }
  void operator()(std::int64_t whole) const { out += std::to_string(whole); }
  void operator()(const std::string& text) const { out += json::serialize(json::string_view(text)); }
  void operator()(const Data& data) const { std::visit(*this, data.value); }
  void operator()(const Data::List& list) const { write_all('[', list, ']'); }
  void operator()(const Data::Points& points) const { write_all('[', points, ']'); }
  void operator()(const Data::Table& table) const { write_all('{', table, '}'); }
  void operator()(Vec2 point) const { write_all('[', std::array<double, 2>{point.x, point.y}, ']'); }

  void operator()(double number) const {
    require(std::isfinite(number), key, "cannot hold a number that is NaN or infinite");
    std::array<char, 32> digits{};
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  }

  void operator()(const Entry& entry) const {
    (*this)(entry.key);
    out += ':';
    (*this)(entry.data);
  }

  void write_all(char opening, const auto& items, char closing) const {
    out += opening;
    for (bool is_first = true; const auto& item : items) {
      if (!std::exchange(is_first, false)) out += ',';
      (*this)(item);
    }
    out += closing;
  }
};

}  // namespace

Data parse_json(std::string_view text, const std::string& key, int max_depth) {
  json::parse_options options;
  options.max_depth = static_cast<std::size_t>(max_depth);
  boost::system::error_code error;
  const json::value value = json::parse(text, error, {}, options);
  if (error == json::error::too_deep)
    throw DefinitionError(key, "is nested past the limit of " + std::to_string(max_depth) + " levels");
  if (error) throw DefinitionError(key, "is not JSON: " + error.message());
  return from_json(value, key);
}

std::string to_json(const Data& data, const std::string& key) {
  std::string text;
  JsonTextWriter{text, key}(data);
  return text;
}

}  // namespace drover
