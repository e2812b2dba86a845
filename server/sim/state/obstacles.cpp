#include "server/sim/state/obstacles.h"
#include "server/sim/definition/writer.h"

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

/// Those that move push bodies aside by themselves, and are not planned for.
Box standing_bounds(std::span<const ObstacleDefinition> obstacles) {
  Box bounds;
  for (const ObstacleDefinition& obstacle : obstacles) {
    if (obstacle.path.name.empty()) bounds = bounds.including(make_obstacle(obstacle, {}).bounds());
  }
  return bounds;
}

void apply_change(State& state, const Box& area) {
  build_arena(state);
  state.events.emplace_back(ObstaclesChanged{});
  if (area == Box{}) return;
  clear_bodies_from(state, area);
  state.planner.on_obstacles_changed(state, area);
}

}  // namespace

void clear_bodies_from(State& state, const Box& area) {
  Agents& agents = state.agents;
  state.spots.outdate();
  for (Row row = 0; row < agents.size(); ++row) {
    const float radius = state.kind_of(row).limits.radius;
    const Vec2 position = agents.now.position(row);
    if (area.grown(radius).contains(position))
      agents.now.set_position(row, state.arena.nearest_clear(position, radius).value_or(position));
  }
}

void lay_out_obstacles(State& state) {
  state.door_moved_at.resize(state.definition.obstacles.size());
  build_arena(state);
  Box shapes = standing_bounds(state.definition.obstacles);
  for (const Obstacle& shape : state.definition.map_shapes) shapes = shapes.including(shape.bounds());
  state.planner = Planner(shapes);
  state.planner.lay_grids(state.arena, state.kinds);
}

void set_open(State& state, std::size_t index, bool open) {
  ObstacleDefinition& door = state.definition.obstacles[index];
  if (door.open == open) return;
  door.open = open;
  state.door_moved_at[index] = state.tick;
  apply_change(state, standing_bounds({&door, 1}));
}

void replace_obstacles(State& state, const Definition& old, std::span<const Path> old_paths) {
  const std::vector<ObstacleDefinition>& now = state.definition.obstacles;
  const auto same = [&](const ObstacleDefinition& was, const ObstacleDefinition& is) {
    return to_data(was) == to_data(is) &&
           (is.path.name.empty() || old_paths[was.path.index].is_same_as(state.paths[is.path.index]));
  };
  // Whatever lies between a common start and a common end counts as changed.
  std::span<const ObstacleDefinition> gone = old.obstacles;
  std::span<const ObstacleDefinition> come = now;
  std::ptrdiff_t first = 0;
  for (; !gone.empty() && !come.empty() && same(gone.front(), come.front()); ++first) {
    gone = gone.subspan(1);
    come = come.subspan(1);
  }
  while (!gone.empty() && !come.empty() && same(gone.back(), come.back())) {
    gone = gone.first(gone.size() - 1);
    come = come.first(come.size() - 1);
  }
  if (gone.empty() && come.empty()) return;

  std::vector<std::uint64_t>& moved_at = state.door_moved_at;
  moved_at.insert(moved_at.erase(moved_at.begin() + first, moved_at.begin() + first + std::ssize(gone)), come.size(),
                  state.tick);
  apply_change(state, standing_bounds(gone).including(standing_bounds(come)));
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
