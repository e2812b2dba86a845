#include "common/data/json_text.h"

#include <array>
#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_stack.hpp>
#include <charconv>
#include <cmath>

#include "common/data/error.h"

namespace drover {
namespace {

namespace json = boost::json;

/// Builds a value as Boost.JSON's own parser does, but reads each fraction from its text. Before Boost 1.83, that
/// parser can miss the nearest double, so a number that had been written would come back as another.
struct ExactValueBuilder {
  using Error = boost::system::error_code;
  using Text = json::string_view;

  // NOLINTBEGIN(readability-identifier-naming): the parser looks for these names
  static constexpr std::size_t max_object_size = json::object::max_size();
  static constexpr std::size_t max_array_size = json::array::max_size();
  static constexpr std::size_t max_key_size = json::string::max_size();
  static constexpr std::size_t max_string_size = json::string::max_size();
  // NOLINTEND(readability-identifier-naming)

  json::value_stack stack;

  template <typename... Arguments>
  bool push(void (json::value_stack::*what)(Arguments...), std::type_identity_t<Arguments>... arguments) {
    (stack.*what)(arguments...);
    return true;
  }

  static bool on_document_begin(Error& /*error*/) { return true; }
  static bool on_document_end(Error& /*error*/) { return true; }
  static bool on_object_begin(Error& /*error*/) { return true; }
  static bool on_array_begin(Error& /*error*/) { return true; }
  static bool on_number_part(Text /*text*/, Error& /*error*/) { return true; }
  static bool on_comment_part(Text /*text*/, Error& /*error*/) { return true; }
  static bool on_comment(Text /*text*/, Error& /*error*/) { return true; }
  bool on_object_end(std::size_t size, Error& /*error*/) { return push(&json::value_stack::push_object, size); }
  bool on_array_end(std::size_t size, Error& /*error*/) { return push(&json::value_stack::push_array, size); }
  bool on_key_part(Text text, std::size_t /*size*/, Error& /*error*/) {
    return push(&json::value_stack::push_chars, text);
  }
  bool on_key(Text text, std::size_t /*size*/, Error& /*error*/) { return push(&json::value_stack::push_key, text); }
  bool on_string_part(Text text, std::size_t size, Error& error) { return on_key_part(text, size, error); }
  bool on_string(Text text, std::size_t /*size*/, Error& /*error*/) {
    return push(&json::value_stack::push_string, text);
  }
  bool on_int64(std::int64_t whole, Text /*text*/, Error& /*error*/) {
    return push(&json::value_stack::push_int64, whole);
  }
  bool on_uint64(std::uint64_t whole, Text /*text*/, Error& /*error*/) {
    return push(&json::value_stack::push_uint64, whole);
  }
  bool on_bool(bool flag, Error& /*error*/) { return push(&json::value_stack::push_bool, flag); }
  bool on_null(Error& /*error*/) { return push(&json::value_stack::push_null); }

  bool on_double(double number, Text text, Error& /*error*/) {
    std::from_chars(text.begin(), text.end(), number);  // a number that is out of range stays as the parser has it
    return push(&json::value_stack::push_double, number);
  }
};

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
  json::basic_parser<ExactValueBuilder> parser(options);
  parser.handler().stack.reset();
  const std::size_t used = parser.write_some(false, text.data(), text.size(), error);
  if (!error && used < text.size()) error = json::error::extra_data;
  if (error == json::error::too_deep)
    throw DefinitionError(key, "is nested past the limit of " + std::to_string(max_depth) + " levels");
  if (error) throw DefinitionError(key, "is not JSON: " + error.message());
  return from_json(parser.handler().stack.release(), key);
}

std::string to_json(const Data& data, const std::string& key) {
  std::string text;
  JsonTextWriter{text, key}(data);
  return text;
}

}  // namespace drover
