#include "server/rules/plain_data.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/data/error.h"
#include "common/data/json_text.h"
#include "common/text/utf8.h"
#include "server/rules/library.h"
#include "server/rules/lua_data.h"
#include "server/rules/lua_headers.h"

namespace drover {
namespace {

class PlainTextWriter {
 public:
  PlainTextWriter(lua_State* lua, std::string name, std::size_t max_bytes)
      : lua_(lua), name_(std::move(name)), max_bytes_(max_bytes) {}

  /// Nothing if the value is not plain data.
  std::optional<std::string> write(int index) {
    switch (lua_type(lua_, index)) {
      case LUA_TBOOLEAN: return counted(lua_toboolean(lua_, index) != 0 ? "true" : "false");
      case LUA_TNUMBER: return counted(write_number(index));
      case LUA_TSTRING: return write_text(index);
      case LUA_TTABLE: return write_table(index);
      default: return fault(std::string("is a ") + luaL_typename(lua_, index));
    }
  }

  void require_fits(std::size_t bytes) const {
    if (bytes > max_bytes_)
      throw DefinitionError(name_, "is past the limit of " + std::to_string(max_bytes_ >> 10U) + " KiB as JSON");
  }

  std::vector<std::string> take_faults() { return std::move(faults_); }

 private:
  /// One key and its value, as JSON.
  struct Pair {
    lua_Integer position = 0;  ///< The key, if that is a whole number.
    std::string key;
    std::string value;

    friend auto operator<=>(const Pair&, const Pair&) = default;
  };

  /// Counts the keys and values as they are made, so that a table that is reached by many ways cannot take long to
  /// refuse.
  std::string counted(std::string text) {
    bytes_ += text.size();
    require_fits(bytes_);
    return text;
  }

  std::nullopt_t fault(const std::string& what) {
    constexpr std::size_t kMaxFaults = 4;
    counted(what);
    if (faults_.size() == kMaxFaults) return std::nullopt;
    std::string& place = faults_.emplace_back(name_);
    for (const std::string* key : keys_) place += "[" + *key + "]";
    place += " " + what;
    return std::nullopt;
  }

  [[nodiscard]] std::string write_number(int index) const {
    if (lua_isinteger(lua_, index) != 0) return std::to_string(lua_tointeger(lua_, index));
    const double number = lua_tonumber(lua_, index);
    if (std::isnan(number)) return R"({"$number":"nan"})";
    if (std::isinf(number)) return number > 0 ? R"({"$number":"inf"})" : R"({"$number":"-inf"})";
    const std::string text = to_json(Data{number}, name_);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
  }

  std::optional<std::string> write_text(int index) {
    std::size_t size = 0;
    const char* bytes = lua_tolstring(lua_, index, &size);
    std::string text = valid_utf8({bytes, size});
    if (text != std::string_view(bytes, size)) return fault("has text that is not UTF-8");
    return counted(to_json(Data{std::move(text)}, name_));
  }

  [[nodiscard]] bool is_vector(int index) const {
    if (lua_getmetatable(lua_, index) == 0) return false;
    luaL_getmetatable(lua_, kPointType);
    const bool is_same = lua_rawequal(lua_, -1, -2) != 0;
    lua_pop(lua_, 2);
    return is_same;
  }

  /// A whole number is not counted yet, since a list's keys are never written.
  std::optional<std::string> write_key(int index) {
    if (lua_isinteger(lua_, index) != 0) return write_number(index);
    return lua_istable(lua_, index) ? fault("has a table as a key") : write(index);
  }

  std::vector<Pair> write_pairs(int index) {
    std::vector<Pair> pairs;
    for (lua_pushnil(lua_); lua_next(lua_, index) != 0; lua_pop(lua_, 1)) {
      const int top = lua_gettop(lua_);
      const bool is_whole = lua_isinteger(lua_, top - 1) != 0;
      std::optional<std::string> key = write_key(top - 1);
      if (!key) continue;
      keys_.push_back(&*key);
      std::optional<std::string> value = write(top);
      keys_.pop_back();
      if (value) pairs.push_back({is_whole ? lua_tointeger(lua_, top - 1) : 0, std::move(*key), std::move(*value)});
    }
    std::ranges::sort(pairs);
    return pairs;
  }

  std::optional<std::string> write_table(int index) {
    const void* table = lua_topointer(lua_, index);
    if (std::ranges::count(open_tables_, table) != 0) return fault("is a table that holds itself");
    if (std::cmp_equal(open_tables_.size(), kMaxDataDepth)) return fault("is nested past the limit of 16 levels");
    luaL_checkstack(lua_, 4, nullptr);
    counted("{}");
    open_tables_.push_back(table);
    const std::vector<Pair> pairs = write_pairs(index);
    open_tables_.pop_back();

    const auto joined = [&pairs](const auto& text_of) {
      std::string text;
      for (const Pair& pair : pairs) text.append(text.empty() ? "" : ",").append(text_of(pair));
      return text;
    };
    const auto is_name = [](const Pair& pair) { return pair.key.starts_with('"') && !pair.key.starts_with("\"$"); };
    const bool is_list = !pairs.empty() && pairs.front().position == 1 && pairs.back().position == std::ssize(pairs);
    const bool is_point = pairs.size() == 2 && pairs[0].key == R"("x")" && pairs[1].key == R"("y")" && is_vector(index);
    if (is_list || is_point) {
      const std::string list = "[" + joined([](const Pair& pair) { return pair.value; }) + "]";
      return is_list ? list : R"({"$vec":)" + list + "}";
    }
    if (std::ranges::all_of(pairs, is_name))
      return "{" + joined([](const Pair& pair) { return pair.key + ":" + pair.value; }) + "}";
    return R"({"$table":[)" + joined([](const Pair& pair) { return "[" + pair.key + "," + pair.value + "]"; }) + "]}";
  }

  lua_State* lua_;
  std::string name_;
  std::size_t max_bytes_;
  std::size_t bytes_ = 0;
  std::vector<const void*> open_tables_;  ///< From the outermost to the one being written.
  std::vector<const std::string*> keys_;  ///< That lead to the value being written.
  std::vector<std::string> faults_;
};

class PlainDataPusher {
 public:
  PlainDataPusher(lua_State* lua, const std::string& name) : lua_(lua), name_(name) {}

  void push_value(const Data& data) const {
    luaL_checkstack(lua_, 4, nullptr);
    const auto* table = data.as<Data::Table>();
    const auto* list = data.as<Data::List>();
    if (table == nullptr && list == nullptr) return push(lua_, data);
    if (table != nullptr && table->size() == 1 && table->front().key.starts_with('$'))
      return push_tagged(table->front());
    lua_newtable(lua_);
    for (std::size_t i = 0; list != nullptr && i < list->size(); ++i) set(static_cast<std::int64_t>(i + 1), (*list)[i]);
    for (std::size_t i = 0; table != nullptr && i < table->size(); ++i) set((*table)[i].key, (*table)[i].data);
  }

 private:
  void set(const Data& key, const Data& value) const {
    push_value(key);
    push_value(value);
    lua_rawset(lua_, -3);
  }

  [[nodiscard]] const Data::List& list_in(const Data& data, std::optional<std::size_t> size = {}) const {
    const auto* list = data.as<Data::List>();
    if (list == nullptr || list->size() != size.value_or(list->size())) throw DefinitionError(name_, "is damaged");
    return *list;
  }

  void push_tagged(const Entry& tagged) const {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    if (tagged.key == "$number") {
      if (tagged.data == Data{std::string("nan")})
        return lua_pushnumber(lua_, std::numeric_limits<double>::quiet_NaN());
      return lua_pushnumber(lua_, tagged.data == Data{std::string("inf")} ? kInfinity : -kInfinity);
    }
    lua_newtable(lua_);
    if (tagged.key == "$vec") {
      set(std::string("x"), list_in(tagged.data, 2).front());
      set(std::string("y"), list_in(tagged.data, 2).back());
      return luaL_setmetatable(lua_, kPointType);
    }
    for (const Data& pair : list_in(tagged.data)) set(list_in(pair, 2).front(), list_in(pair, 2).back());
  }

  lua_State* lua_;
  const std::string& name_;
};

}  // namespace

PlainText to_plain_text(lua_State* lua, int index, const std::string& name, std::size_t max_bytes) {
  PlainTextWriter writer(lua, name, max_bytes);
  std::string json = writer.write(lua_absindex(lua, index)).value_or("null");
  writer.require_fits(json.size());
  return {std::move(json), writer.take_faults()};
}

void push_plain_text(lua_State* lua, std::string_view json, const std::string& name) {
  constexpr int kMaxLevels = 3 * kMaxDataDepth + 1;  // a $table takes three
  PlainDataPusher(lua, name).push_value(parse_json(json, name, kMaxLevels));
}

}  // namespace drover
