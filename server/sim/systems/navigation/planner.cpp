#include "server/sim/systems/navigation/planner.h"

#include <utility>

#include "common/data/error.h"
#include "server/sim/state/world_state.h"

namespace drover {
namespace {

using Plan = Navigator::Plan;

constexpr std::size_t kMaxNodesInAll = 512'000'000;
/// Agents with one fixed goal share a field if at least this many ask in one tick.
constexpr std::size_t kFewestSharing = 8;
/// A field is solved again at most this often for a quarry that moves, and for a crowd that does.
constexpr double kQuarrySeconds = 0.1;
constexpr double kCrowdSeconds = 0.5;
/// Each agent makes the ground within this many of its radii dearer.
constexpr float kCrowdReach = 3;

template <typename Visit>
void for_each_navigating(const State& state, const Visit& visit) {
  for (const Job& job : state.jobs) {
    const std::optional<Navigate>& rule = state.kinds[job.kind].conducts[job.state].navigate;
    if (!rule) continue;
    for (const Row row : job.rows) visit(row, job.kind, *rule);
  }
}

/// The open node for a destination. For one inside a wall, there is none.
std::optional<Node> goal_node(const NavGrid& grid, const Arena& arena, Vec2 destination) {
  return arena.is_clear(destination, 0) ? grid.foothold(arena, destination) : std::nullopt;
}

std::size_t cache_bytes(const State& state) {
  return static_cast<std::size_t>(state.definition.world.field_cache_mib * 1024 * 1024);
}

}  // namespace

void Planner::lay_grids(const Arena& arena, std::span<const Kind> kinds) {
  std::vector<float> radii;
  std::vector<std::uint32_t> grid_of_kind(kinds.size());
  std::size_t nodes = 0;
  for (std::size_t id = 0; id < kinds.size(); ++id) {
    if (!kinds[id].navigates()) continue;
    const float radius = kinds[id].limits.radius;
    grid_of_kind[id] = static_cast<std::uint32_t>(std::ranges::find(radii, radius) - radii.begin());
    if (grid_of_kind[id] < radii.size()) continue;
    radii.push_back(radius);
    const NavGrid::Layout layout = NavGrid::Layout::fitting(arena, shapes_, radius);
    nodes += static_cast<std::size_t>(layout.width) * layout.height;
    if (nodes > kMaxNodesInAll) {
      throw DefinitionError(key_in(key_in("kinds", kinds[id].definition.name), "radius"),
                            "needs a navigation grid of its own, past the limit of 512 million nodes in all; give "
                            "navigating kinds fewer different radii");
    }
  }

  std::vector<NavGrid> old = std::move(grids_);
  *this = Planner(shapes_);
  grid_of_kind_ = std::move(grid_of_kind);
  for (const float radius : radii) {
    const auto kept = std::ranges::find(old, radius, &NavGrid::radius);
    grids_.push_back(kept != old.end() ? std::move(*kept)
                                       : NavGrid(arena, NavGrid::Layout::fitting(arena, shapes_, radius), radius));
  }
}

void Planner::on_obstacles_changed(State& state, const Box& area) {
  shapes_ = shapes_.including(area);
  bool same_nodes = true;
  for (NavGrid& grid : grids_) {
    const NavGrid::Layout layout = NavGrid::Layout::fitting(state.arena, shapes_, grid.radius());
    same_nodes &= layout == grid.layout();
    if (layout == grid.layout()) {
      grid.redraw(state.arena, area);
    } else {
      grid = NavGrid(state.arena, layout, grid.radius());
    }
  }
  solving_field_ = 0;
  if (routing_ != kNoAgent) queue_.push_front(std::exchange(routing_, kNoAgent));
  if (!same_nodes) {
    queue_.clear();
    fields_.clear();
    field_ids_.clear();
  }
  // A field or route serves on until its successor is ready, so that a crowd does not halt each time that a door moves.
  for (auto& [id, field] : fields_) field.outdated = true;
  for (Navigator& navigator : state.navigators) {
    if (!same_nodes) navigator = {.attended = navigator.attended, .told = navigator.told};
    if (navigator.plan == Plan::kRoute) navigator.plan = Plan::kAsking;
    navigator.has_waypoint = navigator.direct = navigator.looked = false;
  }
}

std::uint32_t Planner::busiest_field() const {
  const auto users = [](const auto& entry) { return entry.second.solved ? entry.second.users : 0; };
  const auto busiest = std::ranges::max_element(fields_, {}, users);
  return busiest != fields_.end() && users(*busiest) > 0 ? busiest->first : 0;
}

void Planner::update(State& state) {
  if (grids_.empty()) return;
  state.navigators.resize(state.agents.slots());
  take_requests(state);
  // Each kind of search gets half, and then whatever the other leaves.
  const std::int64_t whole = state.definition.world.planning_budget / state.definition.world.tick_rate + 1;
  std::int64_t budget = queue_.empty() && routing_ == kNoAgent ? whole : whole / 2;
  const std::int64_t kept_back = whole - budget;
  solve_fields(state, budget);
  budget += kept_back;
  solve_routes(state, budget);
  solve_fields(state, budget);
}

void Planner::take_requests(State& state) {
  for (auto& [id, field] : fields_) field.users = 0;
  std::map<Purpose, std::vector<Row>> asking;
  auto used = fields_.end();
  for_each_navigating(state, [&](Row row, KindId kind, const Navigate& rule) {
    Navigator& navigator = state.navigator(row);
    if (navigator.plan == Plan::kField) {
      if (used == fields_.end() || used->first != navigator.field) used = fields_.find(navigator.field);
      ++used->second.users;
      used->second.outdated |= std::exchange(navigator.off_field, false);
    } else if (navigator.plan == Plan::kAsking) {
      Purpose purpose{.grid = grid_of_kind_[kind], .crowd_cost = rule.crowd_cost};
      if (const std::optional<Row> attended = state.agents.find(navigator.attended)) {
        purpose.quarry = state.agents.tags[*attended].kind;
        purpose.attended = navigator.attended;
      } else if (rule.target.is == Target::Is::kKind) {
        purpose.quarry = static_cast<KindId>(rule.target.kind.index);
      } else {
        purpose.goal = grid_of(kind).node_at(navigator.destination);
      }
      asking[purpose].push_back(row);
    }
  });
  for (const auto& [purpose, rows] : asking) assign(state, purpose, rows);
  std::erase_if(field_ids_, [this](const auto& entry) {
    return fields_.at(entry.second).users == 0 && fields_.erase(entry.second) > 0;
  });
  if (!fields_.contains(solving_field_)) solving_field_ = 0;
}

void Planner::assign(State& state, const Purpose& purpose, std::span<const Row> rows) {
  auto known = field_ids_.find(purpose);
  const bool likely_shared = purpose.quarry && (purpose.attended == kNoAgent || purpose.quarry == kPlayerKind);
  const bool worth_a_field = likely_shared || purpose.crowd_cost > 0 || rows.size() >= kFewestSharing;
  if (known == field_ids_.end() && worth_a_field) {
    // Each field may come to cover its whole grid, at a little over a byte a node.
    std::size_t reserved = grids_[purpose.grid].size();
    for (const auto& [id, field] : fields_) reserved += grids_[field.purpose.grid].size();
    if (fields_.empty() || reserved + reserved / 8 <= cache_bytes(state)) {
      known = field_ids_.emplace(purpose, ++last_field_).first;
      fields_[last_field_] = {.purpose = purpose, .destination = state.navigator(rows.front()).destination};
    }
  }
  for (const Row row : rows) {
    Navigator& navigator = state.navigator(row);
    navigator.plan = known != field_ids_.end() ? Plan::kField : Plan::kQueued;
    if (navigator.plan == Plan::kQueued) {
      queue_.push_back(state.agents.tags[row].id);
    } else {
      navigator.field = known->second;
      ++fields_.at(navigator.field).users;
    }
  }
}

FlowSolver::Task Planner::task_for(const State& state, const Field& field) const {
  FlowSolver::Task task;
  if (field.purpose.attended != kNoAgent) {
    if (const std::optional<Row> row = state.agents.find(field.purpose.attended))
      task.targets.push_back(state.agents.now.position(*row));
  } else if (field.purpose.quarry) {
    for (const Row row : state.kinds[*field.purpose.quarry].rows)
      task.targets.push_back(state.agents.now.position(row));
  } else {
    task.targets.push_back(field.destination);
  }
  for (const Vec2 target : task.targets) {
    if (const std::optional<Node> goal = goal_node(grids_[field.purpose.grid], state.arena, target))
      task.goals.push_back(*goal);
  }
  std::ranges::sort(task.goals);
  return task;
}

/// A solve that is under way always finishes first, so a quarry that never stops cannot starve its own field.
bool Planner::start_stalest_field(const State& state) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> by_age;
  for (const auto& [id, field] : fields_) {
    const double seconds =
        static_cast<double>(state.tick - field.started) / static_cast<double>(state.definition.world.tick_rate);
    const bool may_differ = field.outdated || field.purpose.quarry || field.purpose.crowd_cost > 0;
    if (!field.solved || (may_differ && seconds >= (field.purpose.crowd_cost > 0 ? kCrowdSeconds : kQuarrySeconds))) {
      by_age.emplace_back(field.solved ? field.started + 1 : 0, id);
    }
  }
  std::ranges::sort(by_age);
  for (const auto& [age, id] : by_age) {
    const Field& field = fields_.at(id);
    FlowSolver::Task task = task_for(state, field);
    if (task.targets.empty() || (!field.outdated && field.purpose.crowd_cost == 0 && task.goals == field.goals))
      continue;
    start_field(state, id, std::move(task));
    return true;
  }
  return false;
}

void Planner::start_field(const State& state, std::uint32_t id, FlowSolver::Task task) {
  Field& field = fields_.at(id);
  const NavGrid& grid = grids_[field.purpose.grid];
  field.goals = task.goals;
  field.started = state.tick;
  field.outdated = false;
  for_each_navigating(state, [&](Row row, KindId /*kind*/, const Navigate& /*rule*/) {
    const Navigator& navigator = state.navigator(row);
    if (navigator.plan != Plan::kField || navigator.field != id) return;
    if (const std::optional<Node> node = grid.foothold(state.arena, state.agents.now.position(row)))
      task.users.push_back(*node);
  });
  flow_solver_.start(grid, std::move(task));
  solving_field_ = id;

  // As in Continuum Crowds, ground is dearer by how densely it is occupied. Those who are getting along count less.
  for (Row row = 0; row < state.agents.size() && field.purpose.crowd_cost > 0; ++row) {
    const Limits& limits = state.kinds[state.agents.tags[row].kind].limits;
    const float reach = std::max(kCrowdReach * limits.radius, grid.layout().spacing / 2);
    const float hindrance =
        1 - 0.75F * std::min(length(state.agents.now.velocity(row)) / std::max(limits.max_speed, 0.01F), 1.F);
    const auto toll = static_cast<unsigned>(
        std::lround(field.purpose.crowd_cost * TileMap::kOrdinary * hindrance * square(limits.radius / reach)));
    grid.for_each_node(Box::around(state.agents.now.position(row), reach - grid.layout().spacing / 2),
                       [&](Node node, Vec2 /*point*/) { flow_solver_.add_toll(node, toll); });
  }
}

void Planner::solve_fields(State& state, std::int64_t& budget) {
  while (budget > 0) {
    if (solving_field_ == 0) {
      if (!start_stalest_field(state)) return;
      budget -= state.agents.size();
    }
    if (!flow_solver_.advance(budget, cache_bytes(state))) return;
    Field& field = fields_.at(std::exchange(solving_field_, 0));
    std::swap(field.flow, flow_solver_.field());
    field.flow.free_spare();
    field.solved = true;
  }
}

bool Planner::start_route(State& state, Row row) {
  Navigator& navigator = state.navigator(row);
  const NavGrid& grid = grid_of(state.agents.tags[row].kind);
  const std::optional<Node> start = grid.foothold(state.arena, state.agents.now.position(row));
  if (!start) {
    navigator.plan = Plan::kNone;
    return false;
  }
  std::optional<Node> goal = goal_node(grid, state.arena, navigator.destination);
  const bool was_cut_off = std::exchange(navigator.cut_off, !goal);
  if (was_cut_off) state.agents.record(row).settled = false;
  // Aiming for a place that can be reached spares the search from covering the whole grid.
  if (const auto clear = goal ? std::nullopt : state.arena.nearest_clear(navigator.destination, grid.radius()))
    goal = grid.foothold(state.arena, *clear);
  a_star_.start(grid, *start, goal.value_or(grid.node_at(navigator.destination)));
  return true;
}

void Planner::solve_routes(State& state, std::int64_t& budget) {
  constexpr std::int64_t kWorkToStart = 200;
  while (budget > 0 && (routing_ != kNoAgent || !queue_.empty())) {
    const bool fresh = routing_ == kNoAgent;
    if (fresh) {
      routing_ = queue_.front();
      queue_.pop_front();
      budget -= kWorkToStart;
    }
    const std::optional<Row> row = state.agents.find(routing_);
    if (row && state.navigator(*row).plan == Plan::kQueued && (!fresh || start_route(state, *row))) {
      if (!a_star_.advance(budget)) return;
      Navigator& navigator = state.navigator(*row);
      navigator.route = a_star_.way();
      navigator.progress = 0;
      navigator.cut_off |= !a_star_.reached_goal();
      navigator.plan = Plan::kRoute;
      navigator.has_waypoint = navigator.looked = false;
    }
    routing_ = kNoAgent;
  }
}

}  // namespace drover
