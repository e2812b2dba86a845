// Why an agent will move as it does in the next tick, and why it is in its state.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/sim/definition/behavior.h"
#include "server/sim/definition/ids.h"

namespace drover {

/// A point, a line or a circle that a behaviour steered by.
struct Mark {
  std::string_view name;     ///< Refers to a string literal.
  std::vector<Vec2> points;  ///< One point, or a line through several.
  float radius = 0;          ///< If not 0, a circle round the one point.
};

struct BehaviorPart {
  std::string_view type;
  bool of_state = false;  ///< Whether the behaviour is in the state's own list, and not the kind's.
  std::size_t index = 0;
  Vec2 force;
  std::optional<Vec2> desired_velocity;
  std::optional<Sight> sight;
  std::vector<AgentId> seen;
  std::vector<Mark> marks;
};

/// Collision avoidance allows only `dot(normal, velocity) >= offset`.
struct Constraint {
  Vec2 normal;
  float offset = 0;
  AgentId agent = kNoAgent;  ///< kNoAgent for a wall.
};

struct PastStateChange {
  std::uint64_t tick = 0;
  std::string from;
  std::string to;
  std::string cause;
};

struct PendingTransition {
  bool of_state = false;  ///< Whether the transition is in the state's own list, and not the kind's.
  std::size_t index = 0;
  std::string summary;
  std::string to;
  std::string status;
  float progress = 0;  ///< From 0 to 1, and 1 exactly if the transition holds.
};

struct Decisions {
  float seconds_in_state = 0;
  float seconds_held = 0;  ///< What is left of the state's `min_time`.
  std::vector<PastStateChange> history;
  std::vector<PendingTransition> transitions;
};

struct Explanation {
  std::vector<BehaviorPart> behaviors;
  Vec2 desired_velocity;
  Vec2 wanted_force;   ///< The sum of the behaviours' forces.
  Vec2 force;          ///< The wanted force, limited to what the agent can exert.
  Vec2 next_velocity;  ///< Before walls and drift.
  std::vector<Constraint> constraints;
  std::vector<Mark> marks;
  std::optional<Sight> sight;  ///< The field of view of the agent's transitions.
  std::optional<Decisions> decisions;
};

}  // namespace drover
