// Finds ways for navigating agents, within a budget of work for each tick.
//
// Agents with the same destination share a flow field, and the others queue for an A* route each. At most one field and
// one route are being solved at a time. Each kind of search gets half of the tick's budget, and then whatever the other
// leaves. The budget counts nodes and not time, so planning is deterministic.
//
// - A search that is under way always finishes before the next starts, so a quarry that never stops cannot starve its
//   own field. Only a change to the obstacles abandons a search.
// - The field that was solved longest ago is solved next. Routes are served first come, first served.
// - A field or a route stays in use until its successor is ready, so a crowd does not halt each time that a door moves.
// - A field lives for as long as it has users. An id in the queue may be of an agent that has died or no longer waits,
//   and is then skipped.
#pragma once

#include <deque>
#include <map>

#include "server/sim/spatial/world_view.h"
#include "server/sim/systems/navigation/a_star.h"
#include "server/sim/systems/navigation/flow_field.h"

namespace drover {

class Planner {
 public:
  /// `shapes` bounds the obstacles, including doors that are open.
  explicit Planner(const Box& shapes = {}) : shapes_(shapes) {}

  /// The different radii of the kinds that plan. Throws DefinitionError if the grids of those that navigate would be
  /// too large. Kinds that only detour get what room is left.
  static std::vector<float> radii_of(const Arena& arena, const Box& shapes, std::span<const Kind> kinds);
  /// Makes a grid for each of those radii, unless `ready` has one, and drops every plan. If it throws, it has changed
  /// nothing.
  void build_grids(const Arena& arena, std::span<const Kind> kinds, std::vector<NavGrid> ready = {});
  /// Updates the grids after a change to the obstacles within `area`, and makes every agent find its way afresh.
  void on_obstacles_changed(const Arena& arena, const Box& area, SlotColumn<Navigator>& navigators);

  /// The system: answers the agents' requests, and goes on with the searches under way.
  void update(const WorldView& world, SlotColumn<Navigator>& navigators);

  [[nodiscard]] const Box& shapes() const { return shapes_; }
  [[nodiscard]] bool has_grid(KindId kind) const { return grid_of_kind_[kind] < grids_.size(); }
  [[nodiscard]] const NavGrid& grid_of(KindId kind) const { return grids_[grid_of_kind_[kind]]; }
  /// Null until the field has been solved once.
  [[nodiscard]] const FlowField* field(std::uint32_t id) const {
    const auto found = fields_.find(id);
    return found != fields_.end() && found->second.solved ? &found->second.flow : nullptr;
  }
  /// The grid of a field that exists.
  [[nodiscard]] const NavGrid& grid_of_field(std::uint32_t id) const { return grids_[fields_.at(id).key.grid]; }
  /// The id of the solved field that most agents follow, or 0.
  [[nodiscard]] std::uint32_t busiest_field() const;

  DROVER_FIELDS(hashed(shapes_, fields_, last_field_, solving_field_, flow_solver_, queue_, routing_,
                       routing_to_stand_in_, a_star_),
                derived(grids_, grid_of_kind_, field_ids_))

 private:
  /// What agents must have in common to share a field.
  struct FieldKey {
    std::uint32_t grid = 0;
    std::optional<KindId> quarry;  ///< The kind that they chase, if they chase one.
    AgentId focus = kNoAgent;      ///< Set if they chase one particular agent of that kind.
    Node goal = 0;                 ///< Where they go, if there is no quarry.
    float crowd_cost = 0;

    friend auto operator<=>(const FieldKey&, const FieldKey&) = default;
    DROVER_FIELDS(hashed(grid, quarry, focus, goal, crowd_cost))
  };

  struct Field {
    FieldKey key;
    Vec2 destination;
    FlowField flow;
    RunningDigest flow_digest;  ///< Stands for `flow` in the world's hash.
    std::vector<Node> goals;    ///< The goals of the latest search.
    std::uint64_t started_tick = 0;
    std::uint32_t users = 0;
    bool solved = false;
    bool outdated = true;

    DROVER_FIELDS(hashed(key, destination, flow_digest, goals, started_tick, users, solved, outdated), derived(flow))
  };

  void take_requests(const WorldView& world, SlotColumn<Navigator>& navigators);
  [[nodiscard]] FieldKey key_for(const WorldView& world, KindId kind, const Navigation& rule,
                                 const Navigator& navigator) const;
  void assign(const WorldView& world, const FieldKey& key, std::span<const Row> rows,
              SlotColumn<Navigator>& navigators);
  void drop_unused_fields();
  void solve_fields(const WorldView& world, std::int64_t& budget);
  bool start_stalest_field(const WorldView& world);
  [[nodiscard]] FlowSolver::Task task_for(const WorldView& world, const Field& field) const;
  void start_field(const WorldView& world, std::uint32_t id, FlowSolver::Task task);
  void add_crowd_penalties(const WorldView& world, const NavGrid& grid, float crowd_cost);
  void solve_routes(const WorldView& world, SlotColumn<Navigator>& navigators, std::int64_t& budget);
  /// Returns false if the agent stands near no open node.
  bool start_route(const WorldView& world, Row row, Navigator& navigator);

  Box shapes_;
  std::vector<NavGrid> grids_;
  std::vector<std::uint32_t> grid_of_kind_;

  std::map<std::uint32_t, Field> fields_;  ///< By an id that is never reused.
  std::map<FieldKey, std::uint32_t> field_ids_;
  std::uint32_t last_field_ = 0;
  std::uint32_t solving_field_ = 0;  ///< 0 if no field is being solved.
  FlowSolver flow_solver_;

  std::deque<AgentId> queue_;
  AgentId routing_ = kNoAgent;        ///< The agent whose route is being solved.
  bool routing_to_stand_in_ = false;  ///< That route ends beside its destination, which has no node.
  AStar a_star_;
};

}  // namespace drover
