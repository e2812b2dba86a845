// Lua's headers, for a Lua that is compiled as C++. Include this header and never <lua.hpp>.
//
// <lua.hpp> forces C linkage, but such a Lua exports C++ names, as on Debian 13. Where it exports C names, as on
// Debian 12, its own luaconf.h says so.
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
