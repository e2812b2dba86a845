// The Lua files that a scenario's script may require.
#pragma once

#include <map>
#include <string>

namespace drover {

struct ScriptModule {
  std::string file;  ///< Its name in messages.
  std::string text;

  friend bool operator==(const ScriptModule&, const ScriptModule&) = default;
};

/// By the name that `require` is given.
using ScriptModules = std::map<std::string, ScriptModule>;

}  // namespace drover
