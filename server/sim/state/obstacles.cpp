#include "server/sim/state/obstacles.h"

#include <map>

namespace drover {
namespace {

/// Puts an obstacle of the definition into the arena, unless it is an open door.
void place_in_arena(WorldState& state, std::size_t index) {
  if (state.lasting.doors[index].open) return;
  state.arena_keys[index] =
      state.arena.add(make_obstacle(state.tables->definition.obstacles[index], state.tables->paths));
}

void take_from_arena(Arena& arena, std::optional<ObstacleKey>& key) {
  if (key) arena.remove(*key);
  key.reset();
}

/// Empty for an obstacle that moves, since that pushes bodies aside by itself and the planner ignores it.
Box standing_bounds(const ObstacleDefinition& obstacle) {
  return obstacle.path.name.empty() ? make_obstacle(obstacle, {}).bounds() : Box{};
}

/// Call this once the arena has been changed. `area` bounds the standing obstacles that have changed.
void finish_change(WorldState& state, const Box& area) {
  ++state.arena_changes;
  state.events.emplace_back(ObstaclesChanged{});
  if (area == Box{}) return;
  clear_bodies_from(state, area);
  state.lasting.planner.on_obstacles_changed(state.arena, area, state.lasting.components.navigators);
}

}  // namespace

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

void clear_bodies_from(WorldState& state, const Box& area) {
  Agents& agents = state.lasting.agents;
  QueryIndex& index = state.caches.query_index;
  std::vector<Row> rows = index.find(*state.tables, agents, state.lasting.grid, area);
  for (const Player& player : state.lasting.players) rows.push_back(agents.row_of(player.slot));
  for (const Row row : rows) {
    const float radius = state.kind_of(row).limits.radius;
    const Vec2 position = agents.now.position(row);
    if (!area.grown(radius).contains(position)) continue;
    const Vec2 clear = state.arena.nearest_clear(position, radius).value_or(position);
    if (clear == position) continue;
    agents.now.set_position(row, clear);
    index.add(agents.slot_of(row));
  }
}

void set_up_obstacles(WorldState& state) {
  const Definition& definition = state.tables->definition;
  std::vector<Obstacle> obstacles = definition.map_shapes;
  Box shapes;
  for (const ObstacleDefinition& obstacle : definition.obstacles) {
    state.lasting.doors.push_back({.open = obstacle.open});
    state.arena_keys.emplace_back();
    shapes = shapes.including(standing_bounds(obstacle));
    if (obstacle.open) continue;
    state.arena_keys.back() = static_cast<ObstacleKey>(obstacles.size());
    obstacles.push_back(make_obstacle(obstacle, state.tables->paths));
  }
  for (const Obstacle& shape : definition.map_shapes) shapes = shapes.including(shape.bounds());
  state.arena = Arena(definition.world.size, definition.world.edges, std::move(obstacles), definition.tiles);
  state.arena.set_time(0);
  state.lasting.planner = Planner(shapes);
  state.lasting.planner.build_grids(state.arena, state.tables->kinds);
}

void set_door(WorldState& state, std::size_t index, bool open) {
  DoorState& door = state.lasting.doors[index];
  if (door.open == open) return;
  door = {open, state.lasting.tick};
  take_from_arena(state.arena, state.arena_keys[index]);
  place_in_arena(state, index);
  finish_change(state, standing_bounds(state.tables->definition.obstacles[index]));
}

void add_obstacle(WorldState& state, ObstacleDefinition obstacle) {
  Tables& tables = state.own_tables();
  const std::size_t index = tables.definition.obstacles.size();
  if (obstacle.open_for_s || obstacle.closed_for_s) tables.timed_doors.push_back(index);
  tables.definition.last_obstacle_id = obstacle.id;
  state.lasting.doors.push_back({obstacle.open, state.lasting.tick});
  state.arena_keys.emplace_back();
  tables.definition.obstacles.push_back(std::move(obstacle));
  place_in_arena(state, index);
  finish_change(state, standing_bounds(tables.definition.obstacles[index]));
}

void replace_obstacle(WorldState& state, std::size_t index, ObstacleDefinition obstacle) {
  if (is_same_obstacle(state.tables->definition.obstacles[index], obstacle)) return;
  ObstacleDefinition& kept = state.own_tables().definition.obstacles[index];
  const Box area = standing_bounds(obstacle).including(standing_bounds(kept));
  kept = std::move(obstacle);
  state.lasting.doors[index].moved_tick = state.lasting.tick;
  take_from_arena(state.arena, state.arena_keys[index]);
  place_in_arena(state, index);
  finish_change(state, area);
}

void remove_obstacle(WorldState& state, std::size_t index) {
  Tables& tables = state.own_tables();
  const Box area = standing_bounds(tables.definition.obstacles[index]);
  take_from_arena(state.arena, state.arena_keys[index]);
  const auto erase_from = [index](auto& list) { list.erase(list.begin() + static_cast<std::ptrdiff_t>(index)); };
  erase_from(tables.definition.obstacles);
  erase_from(state.lasting.doors);
  erase_from(state.arena_keys);
  if (!tables.timed_doors.empty()) tables.list_timed_doors();
  finish_change(state, area);
}

void update_obstacles(WorldState& state, const Tables& old) {
  std::map<ObstacleId, std::size_t> unmatched;  // indices into the old obstacles
  for (std::size_t i = 0; i < old.definition.obstacles.size(); ++i) unmatched[old.definition.obstacles[i].id] = i;

  const std::vector<ObstacleDefinition>& obstacles = state.tables->definition.obstacles;
  const std::vector<DoorState> old_doors = std::exchange(state.lasting.doors, {});
  std::vector<std::optional<ObstacleKey>> old_keys = std::exchange(state.arena_keys, {});
  state.arena_keys.resize(obstacles.size());
  std::vector<std::size_t> fresh;  // indices into the new obstacles
  for (std::size_t i = 0; i < obstacles.size(); ++i) {
    const ObstacleDefinition& is = obstacles[i];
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
        state.arena_keys[i] = old_keys[match->second];
        unmatched.erase(match);
        continue;
      }
    }
    fresh.push_back(i);
  }
  if (fresh.empty() && unmatched.empty()) return;

  Box area;
  for (const auto& [id, index] : unmatched) {
    take_from_arena(state.arena, old_keys[index]);
    area = area.including(standing_bounds(old.definition.obstacles[index]));
  }
  for (const std::size_t index : fresh) {
    place_in_arena(state, index);
    area = area.including(standing_bounds(obstacles[index]));
  }
  finish_change(state, area);
}

}  // namespace drover
