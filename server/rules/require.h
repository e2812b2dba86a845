// A script's `require`, over modules that have been read already.
#pragma once

#include "server/rules/sandbox.h"
#include "server/sim/definition/script_modules.h"

namespace drover {

/// Call this within `Sandbox::run`. `modules` must stay alive while the script can run.
void open_require(lua_State* lua, ScriptModules& modules);

}  // namespace drover
