// What one navigating agent knows of its way.
#pragma once

#include <vector>

#include "server/sim/systems/navigation/nav_grid.h"

namespace drover {

struct Navigator {
  enum class Plan : std::uint8_t {
    kNone,    ///< It has nowhere to go, or can see the way.
    kAsking,  ///< The planner will look at it before the next tick.
    kQueued,  ///< For a route of its own.
    kRoute,
    kField,
  };
  enum class Told : std::uint8_t { kNothing, kArrived, kUnreachable };

  Vec2 destination;
  Vec2 waypoint;  ///< The furthest point along its way that it could see when it last looked.
  std::vector<Node> route;
  std::uint32_t progress = 0;  ///< The waypoint's index in the route.
  std::uint32_t field = 0;
  AgentId attended = kNoAgent;  ///< If its way is to one particular agent.
  Plan plan = Plan::kNone;
  Told told = Told::kNothing;
  bool direct = false;  ///< It is going straight to the destination.
  bool has_waypoint = false;
  bool looked = false;     ///< Since it last got a plan. If it found no waypoint then, it does not try on every tick.
  bool at_end = false;     ///< The waypoint is where its way ends.
  bool cut_off = false;    ///< That way does not lead to the destination, only near it.
  bool off_field = false;  ///< It stands where its field says nothing.
};

}  // namespace drover
