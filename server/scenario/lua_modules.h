// Finds the modules that a script requires. They are read with the scenario, and not while the script runs, so that
// they are watched and recorded as the script is, and no tick waits for a disk.
#pragma once

#include "server/scenario/scenario.h"

namespace drover {

/// Reads each module whose name follows `require` in quotes, in the script or in another module. A module is looked for
/// in `folder`, and then beside `script_file`, and never outside `folder`. One that is not found is left out, and is an
/// error only if the script comes to require it. Throws ScenarioError.
ScriptModules read_modules(std::string_view script, const std::filesystem::path& script_file,
                           const std::filesystem::path& folder, Files& files);

/// A script's text as Lua takes it.
std::string to_lua_source(std::string bytes);

}  // namespace drover
