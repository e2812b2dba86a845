#include "server/sim/state/obstacles.h"

#include <map>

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

void build_arena(WorldState& state) {
  const Definition& definition = state.tables->definition;
  std::vector<Obstacle> obstacles = definition.map_shapes;
  for (std::size_t i = 0; i < definition.obstacles.size(); ++i) {
    if (!state.lasting.doors[i].open) obstacles.push_back(make_obstacle(definition.obstacles[i], state.tables->paths));
  }
  state.arena = Arena(definition.world.size, definition.world.edges, std::move(obstacles), definition.tiles);
  ++state.arena_builds;
  state.arena.set_time(state.tables->seconds_in(state.lasting.tick));
}

/// Empty for an obstacle that moves, since that pushes bodies aside by itself and the planner ignores it.
Box standing_bounds(const ObstacleDefinition& obstacle) {
  return obstacle.path.name.empty() ? make_obstacle(obstacle, {}).bounds() : Box{};
}

/// `area` bounds the standing obstacles that have changed.
void apply_change(WorldState& state, const Box& area) {
  build_arena(state);
  state.events.emplace_back(ObstaclesChanged{});
  if (area == Box{}) return;
  clear_bodies_from(state, area);
  state.lasting.planner.on_obstacles_changed(state.arena, area, state.lasting.components.navigators);
}

}  // namespace

void clear_bodies_from(WorldState& state, const Box& area) {
  Agents& agents = state.lasting.agents;
  state.caches.query_index.invalidate();
  for (Row row = 0; row < agents.size(); ++row) {
    const float radius = state.kind_of(row).limits.radius;
    const Vec2 position = agents.now.position(row);
    if (area.grown(radius).contains(position))
      agents.now.set_position(row, state.arena.nearest_clear(position, radius).value_or(position));
  }
}

void set_up_obstacles(WorldState& state) {
  const Definition& definition = state.tables->definition;
  Box shapes;
  for (const ObstacleDefinition& obstacle : definition.obstacles) {
    state.lasting.doors.push_back({.open = obstacle.open});
    shapes = shapes.including(standing_bounds(obstacle));
  }
  for (const Obstacle& shape : definition.map_shapes) shapes = shapes.including(shape.bounds());
  build_arena(state);
  state.lasting.planner = Planner(shapes);
  state.lasting.planner.build_grids(state.arena, state.tables->kinds);
}

void set_door(WorldState& state, std::size_t index, bool open) {
  DoorState& door = state.lasting.doors[index];
  if (door.open == open) return;
  door = {open, state.lasting.tick};
  apply_change(state, standing_bounds(state.tables->definition.obstacles[index]));
}

void update_obstacles(WorldState& state, const Tables& old) {
  std::map<ObstacleId, std::size_t> unmatched;  // indices into the old obstacles
  for (std::size_t i = 0; i < old.definition.obstacles.size(); ++i) unmatched[old.definition.obstacles[i].id] = i;

  const std::vector<DoorState> old_doors = std::exchange(state.lasting.doors, {});
  std::vector<const ObstacleDefinition*> changed;
  for (const ObstacleDefinition& is : state.tables->definition.obstacles) {
    DoorState& door = state.lasting.doors.emplace_back(DoorState{is.open, state.lasting.tick});
    if (const auto match = unmatched.find(is.id); match != unmatched.end()) {
      const ObstacleDefinition& was = old.definition.obstacles[match->second];
      const DoorState& old_door = old_doors[match->second];
      door.open = old_door.open;
      const bool same =
          is_same_obstacle(was, is) &&
          (is.path.name.empty() || old.paths[was.path.index].is_same_as(state.tables->paths[is.path.index]));
      if (same) {
        door = old_door;
        unmatched.erase(match);
        continue;
      }
    }
    changed.push_back(&is);
  }
  for (const auto& [id, index] : unmatched) changed.push_back(&old.definition.obstacles[index]);
  if (changed.empty()) return;

  Box area;
  for (const ObstacleDefinition* obstacle : changed) area = area.including(standing_bounds(*obstacle));
  apply_change(state, area);
}

}  // namespace drover
