#include "server/rules/require.h"

#include "common/data/error.h"
#include "server/rules/lua_headers.h"

namespace drover {
namespace {

/// Its upvalues are the modules, and two tables by file: of the modules' compiled chunks, and of their results. A chunk
/// is taken out while it runs, which shows a module that requires itself.
int require_module(lua_State* lua) {
  const auto& modules = *static_cast<const ScriptModules*>(lua_touserdata(lua, lua_upvalueindex(1)));
  const int chunks = lua_upvalueindex(2);
  const int results = lua_upvalueindex(3);
  const std::string name = luaL_checkstring(lua, 1);
  const auto found = modules.find(name);
  if (found == modules.end()) {
    return luaL_error(lua,
                      "the scenario's folder has no module %s; write the name in quotes after require, with dots "
                      "between folders and no .lua",
                      in_quotes(name).c_str());
  }
  const char* file = found->second.file.c_str();
  if (lua_getfield(lua, results, file) != LUA_TNIL) return 1;
  if (lua_getfield(lua, chunks, file) == LUA_TNIL)
    return luaL_error(lua, "the module %s requires itself, or has failed before", in_quotes(name).c_str());
  lua_pushnil(lua);
  lua_setfield(lua, chunks, file);
  lua_pushvalue(lua, 1);
  lua_call(lua, 1, 1);
  if (lua_isnil(lua, -1)) lua_pushboolean(lua, 1);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, results, file);
  return 1;
}

}  // namespace

void open_require(lua_State* lua, ScriptModules& modules) {
  lua_pushlightuserdata(lua, &modules);
  lua_newtable(lua);
  for (const auto& entry : modules) {
    Sandbox::of(lua).compile(entry.second.file, entry.second.text);
    lua_setfield(lua, -2, entry.second.file.c_str());
  }
  lua_newtable(lua);
  lua_pushcclosure(lua, require_module, 3);
  lua_setglobal(lua, "require");
}

}  // namespace drover
