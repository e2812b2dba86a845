// The table `drover`, through which a script sees and changes the world.
#pragma once

#include <map>

#include "server/rules/rules.h"
#include "server/rules/sandbox.h"

namespace drover {

struct Timer {
  int function = 0;          ///< A reference into Lua's registry.
  std::uint64_t period = 0;  ///< Ticks; 0 if it runs once.
  std::uint64_t due = 0;
};

/// What the functions of the table work on.
struct Context {
  World& world;
  SpatialQuery spatial_query;
  bool started = false;
  std::vector<ScriptOutput> outputs;
  std::uint64_t draws = 0;

  std::map<std::int64_t, Timer> timers;                       ///< By id.
  std::set<std::pair<std::uint64_t, std::int64_t>> schedule;  ///< Their ticks and ids.
  std::int64_t last_timer = 0;

  void cancel(lua_State* lua, std::int64_t timer);
};

/// Within `Sandbox::run`, after `open_library`. The context must outlive the state's use.
void open_api(lua_State* lua, Context& context);

}  // namespace drover
