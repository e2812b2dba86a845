#include "server/sim/obstacles.h"

namespace drover {
namespace {

Obstacle make_obstacle(const ObstacleDefinition& definition, std::span<const Path> paths) {
  if (!definition.circle) {
    const bool solid = definition.wall.empty();
    return {.shape = solid ? Obstacle::Shape::kPolygon : Obstacle::Shape::kWall,
            .points = solid ? definition.polygon : definition.wall,
            .mass = definition.mass};
  }
  Obstacle circle{.points = {definition.circle->center}, .radius = definition.circle->radius, .mass = definition.mass};
  if (!definition.path.name.empty()) {
    const Path& path = paths[definition.path.index];
    circle.track = {.path = path, .speed = definition.speed, .start = path.project(definition.circle->center)};
  }
  return circle;
}

void build_arena(State& state) {
  const Definition& definition = state.definition;
  std::vector<Obstacle> obstacles = definition.map_shapes;
  state.timed_doors.clear();
  for (std::size_t i = 0; i < definition.obstacles.size(); ++i) {
    const ObstacleDefinition& obstacle = definition.obstacles[i];
    if (!obstacle.open) obstacles.push_back(make_obstacle(obstacle, state.paths));
    if (obstacle.open ? obstacle.open_for_s : obstacle.closed_for_s) state.timed_doors.push_back(i);
  }
  state.arena = Arena(definition.world.size, definition.world.edges, std::move(obstacles), definition.tiles);
  state.arena.set_time(state.time_s());
}

void clear_bodies_from(State& state, const Box& area) {
  Agents& agents = state.agents;
  for (Row row = 0; row < agents.size(); ++row) {
    const float radius = state.kinds[agents.tags[row].kind].limits.radius;
    const Vec2 position = agents.now.position(row);
    if (area.grown(radius).contains(position))
      agents.now.set_position(row, state.arena.nearest_clear(position, radius).value_or(position));
  }
}

void apply_change(State& state, const Obstacle& changed) {
  build_arena(state);
  state.events.emplace_back(ObstaclesChanged{});
  if (changed.moves()) return;  // it pushes bodies aside by itself, and is not planned for
  clear_bodies_from(state, changed.bounds());
  state.planner.on_obstacles_changed(state, changed.bounds());
}

}  // namespace

void lay_out_obstacles(State& state) {
  state.door_moved_at.resize(state.definition.obstacles.size());
  build_arena(state);
  Box shapes;
  for (const Obstacle& shape : state.definition.map_shapes) shapes = shapes.including(shape.bounds());
  for (const ObstacleDefinition& obstacle : state.definition.obstacles) {
    if (obstacle.path.name.empty()) shapes = shapes.including(make_obstacle(obstacle, state.paths).bounds());
  }
  state.planner.lay_grids(state, shapes);
}

std::optional<std::size_t> find_obstacle(const State& state, const std::string& name) {
  const std::vector<ObstacleDefinition>& obstacles = state.definition.obstacles;
  const auto found = std::ranges::find(obstacles, name, &ObstacleDefinition::name);
  return found != obstacles.end() && !name.empty() ? std::optional<std::size_t>(found - obstacles.begin())
                                                   : std::nullopt;
}

void set_open(State& state, std::size_t index, bool open) {
  ObstacleDefinition& door = state.definition.obstacles[index];
  if (door.open == open) return;
  door.open = open;
  state.door_moved_at[index] = state.tick;
  apply_change(state, make_obstacle(door, state.paths));
}

void add_obstacle(State& state, ObstacleDefinition obstacle) {
  state.door_moved_at.push_back(state.tick);
  apply_change(state, make_obstacle(state.definition.obstacles.emplace_back(std::move(obstacle)), state.paths));
}

void remove_obstacle(State& state, std::size_t index) {
  std::vector<ObstacleDefinition>& obstacles = state.definition.obstacles;
  const Obstacle removed = make_obstacle(obstacles[index], state.paths);
  obstacles.erase(obstacles.begin() + static_cast<std::ptrdiff_t>(index));
  state.door_moved_at.erase(state.door_moved_at.begin() + static_cast<std::ptrdiff_t>(index));
  apply_change(state, removed);
}

void work_doors(State& state) {
  for (const std::size_t index : std::vector(state.timed_doors)) {
    const ObstacleDefinition& door = state.definition.obstacles[index];
    const double seconds = static_cast<double>(state.tick - state.door_moved_at[index]) /
                           static_cast<double>(state.definition.world.tick_rate);
    if (seconds >= (door.open ? door.open_for_s : door.closed_for_s).value_or(kUnlimited))
      set_open(state, index, !door.open);
  }
}

}  // namespace drover
