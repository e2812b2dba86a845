// Follows a planned way at any angle.
//
// A few times a second, and whenever it comes to its waypoint, an agent looks along its way. If it can see its
// destination it goes straight there. Otherwise its waypoint becomes the furthest node of the way that it can see, so
// it cuts the grid's corners without a smoothing pass. An agent with no way asks the planner for one; core/navigator.h
// has those states.
#pragma once

#include "server/sim/core/event.h"
#include "server/sim/systems/navigation/planner.h"
#include "server/sim/systems/steering/steering.h"

namespace drover {

/// What one agent's navigation reads.
struct NavigationInput {
  const WorldView& world;
  const Planner& planner;
  Row row;
  const Self& self;
};

/// Steers the agent toward `target`, asks the planner for a way if it needs one, and reports when the agent has arrived
/// or cannot. Only the agent's own components change, so agents can navigate in parallel.
Steering navigate(const NavigationInput& input, const Navigation& rule, const Body& target, Navigator& navigator,
                  std::vector<Event>& events);

/// For a behaviour that steers straight at an aim. Once a wall hides that aim, this plans a way to it, and returns the
/// steering along that way until the agent is there. Returns nothing at other times, or if there is no way.
std::optional<Steering> follow_detour(const NavigationInput& input, const Steering& straight, Navigator& navigator);

/// For the inspector: the agent's position, followed by the next few hundred nodes of its way. It is empty if the agent
/// is going straight or has no waypoint.
std::vector<Vec2> planned_way(const WorldView& world, const Planner& planner, Row row);

}  // namespace drover
