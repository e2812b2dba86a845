// What a behaviour's `explain` works with: it notes, for the inspector, what the behaviour looked at and steered by.
#pragma once

#include "server/sim/core/explanation.h"
#include "server/sim/spatial/world_view.h"
#include "server/sim/systems/navigation/planner.h"

namespace drover {

class Annotator {
 public:
  /// `aim` is the point that the behaviour's steering was aimed at, if it had one.
  Annotator(const WorldView& world, const Planner& planner, Row row, std::optional<Vec2> aim, BehaviorPart& part)
      : world_(world), planner_(planner), row_(row), self_(world.agents.body(row)), aim_(aim), part_(part) {}

  [[nodiscard]] const WorldView& world() const { return world_; }
  [[nodiscard]] const Planner& planner() const { return planner_; }
  [[nodiscard]] Row row() const { return row_; }
  [[nodiscard]] const Body& self() const { return self_; }

  void add_mark(Mark mark) { part_.marks.push_back(std::move(mark)); }
  void add_seen(AgentId agent) { part_.seen.push_back(agent); }
  /// Marks the point that the steering was aimed at. `name` must be a string literal.
  void add_aim(std::string_view name);
  /// Notes the field of view, and the target if the agent sees it. A second call finds another agent than the first
  /// did.
  void add_target(const Target& target, const Sight& sight);
  /// Notes the field of view and the neighbours that the rule's sum counts. Returns their mean position, if there are
  /// any.
  std::optional<Vec2> add_neighbors(const NeighborRule& rule, NeighborSum sum);

 private:
  const WorldView& world_;
  const Planner& planner_;
  Row row_;
  Body self_;
  std::optional<Vec2> aim_;
  BehaviorPart& part_;
};

}  // namespace drover
