#include "server/sim/definition/check.h"

#include <cctype>
#include <set>

#include "common/geometry/polygon.h"
#include "server/sim/definition/ids.h"
#include "server/sim/definition/kind_check.h"
#include "server/sim/definition/parameter_check.h"

namespace drover {
namespace {

void check_within(const std::optional<Box>& area, const WorldSettings& world, const std::string& key) {
  const Box bounds = Box{{}, world.size}.grown(Arena::kSkin);  // x + width is rounded
  if (!area || (bounds.contains(area->min) && bounds.contains(area->max))) return;
  const bool point = area->min == area->max;
  throw DefinitionError(
      key, (point ? "is " + to_text(area->min) : "runs from " + to_text(area->min) + " to " + to_text(area->max)) +
               ", outside the world; keep it within [0, 0] and " + to_text(world.size));
}

void check_fits(float radius, const WorldSettings& world, const std::string& key) {
  require(2 * radius <= std::min(world.size.x, world.size.y), key_in(key, "radius"),
          "makes a body wider than the world; shrink it, or enlarge world.size");
}

void check_polygon(std::vector<Vec2>& polygon, const std::string& key) {
  polygon = without_repeats(polygon, true);
  require(polygon.size() >= 3, key, "needs at least three different corners");
  if (const auto crossing = find_self_crossing(polygon)) {
    throw DefinitionError(key,
                          "crosses itself at " + to_text(*crossing) + "; list its corners in order round the outline");
  }
  require(std::abs(signed_area(polygon)) > 1e-6F, key, "has no area; for a line, use wall");
}

void check_path(PathDefinition& path, const Names& names) {
  const std::string key = key_in("paths", path.name);
  check_values(parameters(path), names, key);
  require(!Path(path.points, path.loop).empty(), key_in(key, "points"),
          "needs at least two different points; to send agents to one place, use arrive");
}

void check_field(FieldDefinition& field, const Names& names, const WorldSettings& world) {
  const std::string key = key_in("fields", field.name);
  Parameters declared = parameters(field);
  if (auto* repel = std::get_if<RepelField>(&field.rule)) {
    require(repel->at.has_value() == repel->from.name.empty(), key, "must have exactly one of at and from");
    if (same_word(repel->from.name, RepelField::kObstacles)) {
      repel->from.name = RepelField::kObstacles;
      std::erase_if(declared, [](const Parameter& parameter) { return parameter.key == "from"; });
    }
  }
  check_values(declared, names, key);
  if (auto* grid = std::get_if<GridField>(&field.rule)) {
    const Box area = grid->area.value_or(Box{{}, world.size});
    grid->area = area;
    require(area.size().x >= 0.01F && area.size().y >= 0.01F, key_in(key, "area"), "needs a width and a height");
    require(!grid->vectors.empty() && std::ssize(grid->vectors) % grid->columns == 0, key_in(key, "vectors"),
            "must fill whole rows: its length must be a multiple of columns");
  }
}

void check_zone(ZoneDefinition& zone, const Names& names) {
  check_name(zone.name, "zones");
  const std::string key = key_in("zones", zone.name);
  check_values(parameters(zone), names, key);
  const int shapes = (zone.area ? 1 : 0) + (zone.circle ? 1 : 0) + (zone.polygon.empty() ? 0 : 1);
  require(shapes == 1, key, "must have exactly one shape: area, circle or polygon");
  if (zone.circle) check_values(parameters(*zone.circle), names, key_in(key, "circle"));
  if (!zone.polygon.empty()) check_polygon(zone.polygon, key_in(key, "polygon"));
}

void check_actions(std::vector<ActionDefinition>& actions, const Names& names) {
  require_at_most(kMaxActions, actions.size(), "actions");
  std::set<std::string> keys;
  for (ActionDefinition& action : actions) {
    check_name(action.name, "actions");
    const std::string key = key_in("actions", action.name);
    check_values(parameters(action), names, key);
    require(action.choices.empty() != (action.takes == ActionDefinition::Takes::kChoice), key,
            R"(needs choices and takes = "choice" together)");
    require_at_most(kMaxActions, action.choices.size(), key_in(key, "choices"));
    for (const std::string& choice : action.choices) check_name(choice, key_in(key, "choices"));
    if (action.key.empty()) continue;
    action.key.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(action.key.front())));
    require(action.key.size() == 1 && action.key.find_first_of("BCEFGHIJKLMNOPQRTUVXYZ") == 0, key_in(key, "key"),
            "must be one letter, and not W, A, S or D, which move the player");
    require(keys.insert(action.key).second, key_in(key, "key"), "is another action's too");
  }
}

void check_spawns(Definition& definition, const Names& names) {
  std::int64_t agents = 0;
  for (std::size_t i = 0; i < definition.spawns.size(); ++i) {
    const std::string key = key_at("spawns", i);
    check(definition.spawns[i], names, definition, key);
    require(definition.spawns[i].owner == kNoAgent, key_in(key, "owner"),
            "can be given only in a command, since a world starts with no players");
    agents += definition.spawns[i].count;
    if (agents > kMaxAgents) {
      throw DefinitionError(key_in(key, "count"),
                            "takes the world past the limit of " + std::to_string(kMaxAgents) + " agents");
    }
  }
}

}  // namespace

void check(SpawnDefinition& spawn, const Names& names, const Definition& definition, const std::string& key) {
  const WorldSettings& world = definition.world;
  check_values(parameters(spawn), names, key);
  require(spawn.kind.index != kPlayerKind, key_in(key, "kind"), "cannot be \"player\": players appear when they join");
  require(!spawn.at || !spawn.area, key, "has both at and area; keep one");
  require(!spawn.speed || !spawn.velocity, key, "has both speed and velocity; keep one");
  if (spawn.at) check_within(Box{*spawn.at, *spawn.at}, world, key_in(key, "at"));
  check_within(spawn.area, world, key_in(key, "area"));
  const KindDefinition& kind = definition.kinds[spawn.kind.index - 1];
  if (!spawn.state.empty()) index_named(kind.states, spawn.state, "state", key_in(key, "state"));
  for (const auto& entry : spawn.values) index_named(kind.values, entry.first, "value", key_in(key, "values"));
}

void check(ObstacleDefinition& obstacle, const Names& names, const std::string& key) {
  check_values(parameters(obstacle), names, key);
  const int shapes = (obstacle.circle ? 1 : 0) + (obstacle.polygon.empty() ? 0 : 1) + (obstacle.wall.empty() ? 0 : 1);
  require(shapes == 1, key, "must have exactly one shape: circle, polygon or wall");
  require(obstacle.circle || obstacle.path.name.empty(), key_in(key, "path"), "can move only a circle");
  if (obstacle.circle) check_values(parameters(*obstacle.circle), names, key_in(key, "circle"));
  if (!obstacle.polygon.empty()) check_polygon(obstacle.polygon, key_in(key, "polygon"));
  if (!obstacle.wall.empty()) {
    obstacle.wall = without_repeats(obstacle.wall, false);
    require(obstacle.wall.size() >= 2, key_in(key, "wall"), "needs at least two different points");
  }
}

void check(Definition& definition) {
  require_at_most(kMaxKinds, definition.kinds.size(), "kinds");
  const Names names(definition);
  WorldSettings& world = definition.world;
  check_values(parameters(world), names, "world");
  require(world.snapshots_per_second() <= world.tick_rate, "world.snapshot_rate", "cannot be more than tick_rate");
  require(!definition.tiles || world.edges == Edges::kWall, "world.edges", "must be \"wall\" in a world with a map");
  check_values(parameters(definition.player), names, "player");
  check_fits(definition.player.radius, world, "player");
  check_within(definition.player.spawn, world, "player.spawn");

  check_declared_values(world.values, names, "world");
  for (const ValueDefinition& value : world.values) {
    require(value.visible == Visible::kAll || value.visible == Visible::kServer,
            key_in(key_in("world.values", value.name), "visible"),
            R"(must be "all" or "server", since the world has no team or owner)");
  }
  check_declared_values(definition.player.values, names, "player");
  for (KindDefinition& kind : definition.kinds) {
    check_kind(kind, names, world);
    check_fits(kind.radius, world, key_in("kinds", kind.name));
  }
  for (ZoneDefinition& zone : definition.zones) check_zone(zone, names);
  check_actions(definition.actions, names);
  for (PathDefinition& path : definition.paths) check_path(path, names);
  for (FieldDefinition& field : definition.fields) check_field(field, names, world);
  std::set<std::string_view> doors;
  for (std::size_t i = 0; i < definition.obstacles.size(); ++i) {
    check(definition.obstacles[i], names, key_at("obstacles", i));
    const std::string& name = definition.obstacles[i].name;
    require(name.empty() || doors.insert(name).second, key_in(key_at("obstacles", i), "name"),
            "is another obstacle's too; rename one");
  }
  check_spawns(definition, names);
}

}  // namespace drover
