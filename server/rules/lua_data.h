// Between Lua's values and the project's. These are for use within `Sandbox::run`.
#pragma once

#include "common/data/data.h"
#include "common/geometry/vec2.h"
#include "server/rules/sandbox.h"

namespace drover {

/// Throws DefinitionError about `key` for a function, a cycle, or text that is not UTF-8.
Data data_at(lua_State* lua, int index, const std::string& key);

/// A table becomes one with those keys.
void push(lua_State* lua, const Data& data);
/// As a `drover.vec`.
void push(lua_State* lua, Vec2 point);

/// A whole number is an integer, so that it prints as 3 and not 3.0.
Data script_number(float number);

/// Set a field of the table on top.
void set_field(lua_State* lua, const char* key, const Data& data);
void set_field(lua_State* lua, const char* key, Vec2 point);

}  // namespace drover
