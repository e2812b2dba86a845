// The part of Lua's standard library that a script gets: nothing that reaches outside, runs unbounded or varies by run.
#pragma once

#include <string_view>

#include "server/rules/sandbox.h"

namespace drover {

/// The text of prelude.lua.
std::string_view prelude();

/// The registry's key for the metatable of points.
inline constexpr const char* kPointType = "drover.vec";

/// Within `Sandbox::run`.
void open_library(lua_State* lua, std::int64_t seed);

/// Pushes the value at `index` as text that holds no address.
void push_text_of(lua_State* lua, int index);

}  // namespace drover
