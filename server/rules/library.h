// The part of Lua's standard library that a script gets. Nothing in it reaches outside the sandbox, runs unbounded, or
// differs from run to run.
#pragma once

#include <span>
#include <string_view>

#include "server/rules/sandbox.h"

namespace drover {

/// The text of prelude.lua.
std::string_view prelude();

/// The registry's key for the metatable of points.
inline constexpr const char* kPointType = "drover.vec";

/// Call this within `Sandbox::run`. `seed` seeds math.random.
void open_library(lua_State* lua, std::int64_t seed);

/// Pushes the value at `index` as text. Unlike Lua's `tostring`, it never shows an address, which would vary by run.
void push_text_of(lua_State* lua, int index);

/// The memory of the generator behind `math.random`: the four words of xoshiro256**.
std::span<std::byte> random_state(lua_State* lua);

}  // namespace drover
