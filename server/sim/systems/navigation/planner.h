// Finds ways for navigating agents, within a budget of work for each tick.
#pragma once

#include <deque>
#include <map>

#include "server/sim/core/navigator.h"
#include "server/sim/definition/ids.h"
#include "server/sim/systems/navigation/a_star.h"
#include "server/sim/systems/navigation/flow_field.h"

namespace drover {

struct Kind;
struct State;

class Planner {
 public:
  /// `shapes` bounds the obstacles, including doors that are open.
  explicit Planner(const Box& shapes = {}) : shapes_(shapes) {}

  /// Has a grid for each radius that navigates, and drops every plan. If that is too much, it changes nothing and
  /// throws DefinitionError.
  void lay_grids(const Arena& arena, std::span<const Kind> kinds);
  /// Follows a change to the obstacles within `area`, and has every agent find its way afresh.
  void on_obstacles_changed(State& state, const Box& area);

  /// The system: answers agents that have asked, and goes on with the searches under way.
  void update(State& state);

  [[nodiscard]] const NavGrid& grid_of(KindId kind) const { return grids_[grid_of_kind_[kind]]; }
  /// Null until it has been solved once.
  [[nodiscard]] const FlowField* field(std::uint32_t id) const {
    const auto found = fields_.find(id);
    return found != fields_.end() && found->second.solved ? &found->second.flow : nullptr;
  }
  /// The grid of a field that exists.
  [[nodiscard]] const NavGrid& grid_of_field(std::uint32_t id) const { return grids_[fields_.at(id).purpose.grid]; }
  /// The solved field that most agents follow, or 0.
  [[nodiscard]] std::uint32_t busiest_field() const;

 private:
  /// What agents must have in common to share a field.
  struct Purpose {
    std::uint32_t grid = 0;
    std::optional<KindId> quarry;
    AgentId attended = kNoAgent;  ///< If set, the one of the quarry that they go for.
    Node goal = 0;                ///< If there is no quarry.
    float crowd_cost = 0;

    friend auto operator<=>(const Purpose&, const Purpose&) = default;
  };

  struct Field {
    Purpose purpose;
    Vec2 destination;
    FlowField flow;
    std::vector<Node> goals;  ///< That it was solved for.
    std::uint64_t started = 0;
    std::uint32_t users = 0;
    bool solved = false;
    bool outdated = true;
  };

  void take_requests(State& state);
  void assign(State& state, const Purpose& purpose, std::span<const Row> rows);
  void solve_fields(State& state, std::int64_t& budget);
  bool start_stalest_field(const State& state);
  [[nodiscard]] FlowSolver::Task task_for(const State& state, const Field& field) const;
  void start_field(const State& state, std::uint32_t id, FlowSolver::Task task);
  void solve_routes(State& state, std::int64_t& budget);
  bool start_route(State& state, Row row);

  Box shapes_;
  std::vector<NavGrid> grids_;
  std::vector<std::uint32_t> grid_of_kind_;

  std::map<std::uint32_t, Field> fields_;  ///< By an id that is never reused.
  std::map<Purpose, std::uint32_t> field_ids_;
  std::uint32_t last_field_ = 0;
  std::uint32_t solving_field_ = 0;
  FlowSolver flow_solver_;

  std::deque<AgentId> queue_;
  AgentId routing_ = kNoAgent;
  AStar a_star_;
};

}  // namespace drover
