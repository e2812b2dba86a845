#include "server/rules/library.h"

#include <algorithm>
#include <cstring>
#include <string>
#include <tuple>
#include <vector>
#include "server/rules/lua_headers.h"

#include "server/sim/core/random.h"

namespace drover {
namespace {

/// Opens a standard library, and removes every name that is not in `allowed`, where each name stands between spaces.
void open_only(lua_State* lua, const char* name, lua_CFunction open, std::string_view allowed) {
  luaL_requiref(lua, name, open, 1);
  for (lua_pushnil(lua); lua_next(lua, -2) != 0;) {
    lua_pop(lua, 1);
    if (allowed.find(std::string(" ").append(lua_tostring(lua, -1)).append(" ")) != std::string_view::npos) continue;
    lua_pushvalue(lua, -1);
    lua_pushnil(lua);
    lua_rawset(lua, -4);
  }
}

/// A table's key, in an order that does not depend on addresses: flags, then numbers, then strings.
struct Key {
  int type = LUA_TNIL;
  lua_Number number = 0;
  lua_Integer whole = 0;  ///< Orders the integers that are too large for `number` to tell apart.
  bool is_whole = false;
  std::string text;

  static Key at(lua_State* lua, int index) {
    Key key{.type = lua_type(lua, index), .is_whole = lua_isinteger(lua, index) != 0};
    if (key.type == LUA_TBOOLEAN) {
      key.number = lua_toboolean(lua, index);
    } else if (key.type == LUA_TNUMBER) {
      key.number = lua_tonumber(lua, index);
      key.whole = lua_tointeger(lua, index);
    } else if (key.type == LUA_TSTRING) {
      std::size_t size = 0;
      const char* bytes = lua_tolstring(lua, index, &size);
      key.text.assign(bytes, size);
      Sandbox::of(lua).charge(static_cast<std::int64_t>(size / 64));
    } else if (key.type != LUA_TNIL) {
      luaL_error(lua, "cannot go through a table with a %s as a key, which has no fixed order; use an id",
                 luaL_typename(lua, index));
    }
    return key;
  }

  void push(lua_State* lua) const {
    if (type == LUA_TBOOLEAN) return lua_pushboolean(lua, static_cast<int>(number));
    if (is_whole) return lua_pushinteger(lua, whole);
    if (type == LUA_TNUMBER) return lua_pushnumber(lua, number);
    lua_pushlstring(lua, text.data(), text.size());
  }

  friend bool operator<(const Key& a, const Key& b) {
    return std::tie(a.type, a.number, a.whole, a.text) < std::tie(b.type, b.number, b.whole, b.text);
  }
};

std::vector<Key> keys_of_argument(lua_State* lua) {
  constexpr std::int64_t kInstructionsPerKey = 8;
  luaL_checktype(lua, 1, LUA_TTABLE);
  std::vector<Key> keys;
  for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) keys.push_back(Key::at(lua, -2));
  Sandbox::of(lua).charge(std::ssize(keys) * kInstructionsPerKey);
  return keys;
}

int ordered_next(lua_State* lua) {
  lua_settop(lua, 2);
  std::vector<Key> keys = keys_of_argument(lua);
  std::erase_if(keys, [last = Key::at(lua, 2)](const Key& key) { return !(last < key); });
  if (keys.empty()) {
    lua_pushnil(lua);
    return 1;
  }
  std::min_element(keys.begin(), keys.end())->push(lua);  // NOLINT(modernize-use-ranges): keys have only `<`
  lua_pushvalue(lua, -1);
  lua_rawget(lua, 1);
  return 2;
}

/// The iterator that `pairs` returns. Its upvalues are the table, its sorted keys, and the count of keys visited.
int step_pairs(lua_State* lua) {
  for (lua_Integer i = lua_tointeger(lua, lua_upvalueindex(3)) + 1;
       lua_rawgeti(lua, lua_upvalueindex(2), i) != LUA_TNIL; ++i) {
    lua_pushinteger(lua, i);
    lua_replace(lua, lua_upvalueindex(3));
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 2;
    lua_pop(lua, 2);
  }
  return 1;
}

int ordered_pairs(lua_State* lua) {
  lua_settop(lua, 1);
  if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
  }
  std::vector<Key> keys = keys_of_argument(lua);
  std::sort(keys.begin(), keys.end());  // NOLINT(modernize-use-ranges): keys have only `<`
  lua_createtable(lua, static_cast<int>(keys.size()), 0);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i].push(lua);
    lua_rawseti(lua, 2, static_cast<lua_Integer>(i) + 1);
  }
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, step_pairs, 3);
  return 1;
}

int to_text(lua_State* lua) {
  luaL_checkany(lua, 1);
  push_text_of(lua, 1);
  return 1;
}

/// Calls the original library function, which `guard` stored as this closure's upvalue.
int forward(lua_State* lua) {
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
  return lua_gettop(lua);
}

/// Refuses finalisers, which would run with the instruction hook off, and weak tables.
int set_metatable(lua_State* lua) {
  if (!lua_istable(lua, 2)) return forward(lua);
  for (const char* name : {"__gc", "__mode"}) {
    lua_pushstring(lua, name);
    if (lua_rawget(lua, 2) != LUA_TNIL) luaL_error(lua, "a metatable cannot have %s", name);
    lua_pop(lua, 1);
  }
  return forward(lua);
}

int repeat(lua_State* lua) {
  luaL_argcheck(lua, luaL_checkinteger(lua, 2) <= static_cast<lua_Integer>(Sandbox::kMaxStringBytes), 2,
                "more than the limit of 65536");
  Sandbox::of(lua).charge(std::max<lua_Integer>(lua_tointeger(lua, 2), 0));
  return forward(lua);
}

/// Matching a pattern can take unbounded time, so this version of string.find searches only for plain text.
int find(lua_State* lua) {
  std::size_t size = 0;
  const char* wanted = luaL_checklstring(lua, 2, &size);
  if (lua_toboolean(lua, 4) == 0 &&
      std::string_view(wanted, size).find_first_of("^$*+?.([%-") != std::string_view::npos)
    luaL_error(lua, "string.find has no patterns here; for plain text, pass true as its fourth argument");
  luaL_checkstring(lua, 1);
  Sandbox::of(lua).charge(static_cast<std::int64_t>(lua_rawlen(lua, 1) * (1 + size / 64) / 16));
  return forward(lua);
}

int format(lua_State* lua) {
  std::size_t size = 0;
  const char* bytes = luaL_checklstring(lua, 1, &size);
  const std::string_view pattern(bytes, size);
  for (std::size_t at = pattern.find('%'); at < size; at = pattern.find('%', at + 1)) {
    at = std::min(pattern.find_first_not_of("-+ #.0123456789", at + 1), size - 1);
    if (pattern[at] == 'p') luaL_error(lua, "string.format has no %%p here");
  }
  return forward(lua);
}

/// Replaces the function `name` of the table on top of the stack by `guarded`, with the original as its upvalue.
void guard(lua_State* lua, const char* name, lua_CFunction guarded) {
  lua_getfield(lua, -1, name);
  lua_pushcclosure(lua, guarded, 1);
  lua_setfield(lua, -2, name);
}

constexpr const char* kRandomState = "drover.random";

int reseed(lua_State* lua) {
  if (lua_isnumber(lua, 1) == 0) luaL_error(lua, "math.randomseed needs a number; without a call, world.seed decides");
  return forward(lua);
}

}  // namespace

void push_text_of(lua_State* lua, int index) {
  index = lua_absindex(lua, index);
  const bool has_address = lua_istable(lua, index) || lua_isfunction(lua, index);
  if (has_address && luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL) {
    lua_pushstring(lua, luaL_typename(lua, index));
    return;
  }
  if (has_address) lua_pop(lua, 1);
  luaL_tolstring(lua, index, nullptr);
}

std::span<std::byte> random_state(lua_State* lua) {
  lua_getfield(lua, LUA_REGISTRYINDEX, kRandomState);
  const std::span state(static_cast<std::byte*>(lua_touserdata(lua, -1)), lua_rawlen(lua, -1));
  lua_pop(lua, 1);
  return state;
}

void open_library(lua_State* lua, std::int64_t seed) {
  open_only(lua, LUA_GNAME, luaopen_base,
            " _G _VERSION assert error getmetatable ipairs pcall rawequal rawget rawlen rawset select setmetatable "
            "tonumber type ");
  guard(lua, "setmetatable", set_metatable);
  lua_register(lua, "next", ordered_next);
  lua_register(lua, "pairs", ordered_pairs);
  lua_register(lua, "tostring", to_text);

  open_only(lua, LUA_STRLIBNAME, luaopen_string, " byte char find format len lower rep reverse sub upper ");
  guard(lua, "find", find);
  guard(lua, "format", format);
  guard(lua, "rep", repeat);
  open_only(lua, LUA_TABLIBNAME, luaopen_table, " concat pack unpack ");
  open_only(lua, LUA_UTF8LIBNAME, luaopen_utf8, " char len offset ");

  open_only(lua, LUA_MATHLIBNAME, luaopen_math,
            " abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger modf pi rad random"
            " randomseed sin sqrt tan tointeger type ult ");
  lua_getfield(lua, -1, "randomseed");
  lua_pushinteger(lua, static_cast<lua_Integer>(scramble(static_cast<std::uint64_t>(seed))));
  lua_call(lua, 1, 0);
  guard(lua, "randomseed", reseed);
  lua_getfield(lua, -1, "random");
  lua_getupvalue(lua, -1, 1);
  lua_setfield(lua, LUA_REGISTRYINDEX, kRandomState);

  if (luaL_loadbufferx(lua, prelude().data(), prelude().size(), "=drover", "t") != LUA_OK) lua_error(lua);
  lua_call(lua, 0, 1);
  lua_pushliteral(lua, "vec");
  lua_setfield(lua, -2, "__metatable");  // hides the metatable, or a script could add a finaliser
  lua_setfield(lua, LUA_REGISTRYINDEX, kPointType);
  lua_settop(lua, 0);
}

}  // namespace drover
