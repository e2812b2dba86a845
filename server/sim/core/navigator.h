// What one navigating agent knows of its way.
//
// An agent that cannot go straight to its destination asks the planner, which answers at the start of the next tick:
//
//   kNone -> kRequested -> kField              it shares a flow field with others
//                       -> kQueued -> kRoute   it waits for an A* search, and then has a route of its own
//
// It goes back to kRequested when its fixed destination moves far, when it loses sight of its route, or when the
// obstacles change. The agent's own steering makes the requests and only the planner grants them, so the two never
// write at once. An old route is followed until its successor is ready.
#pragma once

#include <vector>

#include "common/geometry/vec2.h"
#include "server/sim/core/declared_fields.h"
#include "server/sim/definition/ids.h"

namespace drover {

/// The index of a point of a navigation grid.
using Node = std::uint32_t;

struct Navigator {
  enum class Plan : std::uint8_t { kNone, kRequested, kQueued, kRoute, kField };
  /// The last event that the agent has reported about this destination, so that it is not reported twice.
  enum class Report : std::uint8_t { kNothing, kArrived, kUnreachable };

  Vec2 destination;
  Vec2 waypoint;            ///< The furthest point along the way that the agent could see when it last looked.
  Vec2 reported_for;        ///< Where the destination was at the last report.
  float reported_left = 0;  ///< How far the agent then was from it.
  std::vector<Node> route;
  std::uint32_t progress = 0;  ///< The waypoint's index in the route.
  std::uint32_t field = 0;     ///< The planner's id of the flow field, if the plan is kField.
  AgentId focus = kNoAgent;    ///< Set if the way leads to one particular agent.
  Plan plan = Plan::kNone;
  Report reported = Report::kNothing;
  bool detouring = false;  ///< The destination is the end of a detour, and not the target of a `navigate`.
  bool direct = false;     ///< The agent is going straight to the destination.
  bool has_waypoint = false;
  bool looked = false;  ///< It has looked for a waypoint since it got its plan, and need not try again on every tick.
  bool at_end = false;  ///< The waypoint is where the way ends.
  bool unreachable = false;  ///< The way ends near the destination, because none leads to it.
  bool off_field = false;    ///< The agent stands beyond the part of its flow field that has been solved.

  /// Forgets the way, and keeps where it led and what has been reported.
  void drop_plan() {
    route.clear();
    progress = field = 0;
    plan = Plan::kNone;
    at_end = off_field = false;
  }

  DROVER_FIELDS(saved(reported, reported_for, reported_left),
                hashed(destination, waypoint, route, progress, field, focus, plan, detouring, direct, has_waypoint,
                       looked, at_end, unreachable, off_field))
};

}  // namespace drover
