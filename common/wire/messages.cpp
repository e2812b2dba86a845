#include "common/wire/messages.h"

#include <limits>

namespace drover {
namespace {

using WirePoints = google::protobuf::RepeatedPtrField<v1::Vec2>;

/// A bound on sizes and coordinates: far above any that a server sends, and far below where arithmetic overflows.
constexpr float kMaxMagnitude = 1e5F;

bool is_in_bounds(float size) { return size >= 0 && size <= kMaxMagnitude; }
bool is_in_bounds(Vec2 point) { return is_in_bounds(std::abs(point.x)) && is_in_bounds(std::abs(point.y)); }

void write_points(std::span<const Vec2> points, WirePoints& out) {
  for (const Vec2 point : points) to_wire(point, *out.Add());
}

/// Returns no points if any point is out of bounds.
std::vector<Vec2> read_points(const WirePoints& wire) {
  std::vector<Vec2> points;
  for (const v1::Vec2& point : wire) {
    points.push_back(from_wire(point));
    if (!is_in_bounds(points.back())) return {};
  }
  return points;
}

/// Returns null if the message has no tiles, or they are invalid.
std::shared_ptr<const TileMap> read_tiles(const v1::Tiles& wire) {
  const std::uint32_t width = wire.width();
  if (std::max(width, wire.height()) > TileMap::kMaxSideCells || !is_in_bounds(wire.cell_size()) ||
      wire.cell_size() < 0.001F)
    return nullptr;
  auto tiles = std::make_shared<TileMap>(width, wire.height(), wire.cell_size());
  std::size_t cell = 0;
  for (int i = 0; i + 1 < wire.runs_size(); i += 2) {
    const std::size_t end = cell + wire.runs(i);
    if (end > tiles->costs().size()) return nullptr;
    for (; cell < end; ++cell)
      tiles->set_cost(static_cast<int>(cell % width), static_cast<int>(cell / width),
                      static_cast<std::uint8_t>(wire.runs(i + 1)));
  }
  return cell == tiles->costs().size() ? tiles : nullptr;
}

using WireValues = google::protobuf::RepeatedPtrField<v1::ValueInfo>;

void write_values(std::span<const ValueInfo> values, WireValues& out) {
  for (const ValueInfo& info : values) {
    v1::ValueInfo& value = *out.Add();
    value.set_name(info.name);
    if (info.min) value.set_min(*info.min);
    if (info.max) value.set_max(*info.max);
    value.set_initial(info.initial);
    value.set_visible(static_cast<v1::Visibility>(info.visible));
  }
}

std::vector<ValueInfo> read_values(const WireValues& wire) {
  std::vector<ValueInfo> values;
  for (const v1::ValueInfo& value : wire) {
    ValueInfo& info = values.emplace_back(ValueInfo{.name = value.name(), .initial = value.initial()});
    if (value.has_min()) info.min = value.min();
    if (value.has_max()) info.max = value.max();
    info.visible = v1::Visibility_IsValid(value.visible()) ? static_cast<ValueInfo::Visible>(value.visible())
                                                           : ValueInfo::Visible::kServer;
  }
  return values;
}

void write_look(const StateLook& look, v1::StateLook& out) {
  if (look.color) out.set_color(*look.color);
  for (const SightCone& cone : look.cones) {
    v1::SightCone& wire = *out.add_cones();
    wire.set_radius(cone.radius);
    wire.set_angle(cone.angle);
  }
}

std::vector<StateLook> read_looks(const v1::Kind& kind) {
  std::vector<StateLook> looks;
  for (const v1::StateLook& wire : kind.state_looks()) {
    StateLook& look = looks.emplace_back();
    if (wire.has_color()) look.color = wire.color();
    for (const v1::SightCone& cone : wire.cones()) {
      if (is_in_bounds(cone.radius()) && is_in_bounds(cone.angle()))
        look.cones.push_back({cone.radius(), cone.angle()});
    }
  }
  return looks;
}

}  // namespace

void to_wire(std::span<const ZoneInfo> zones, WireZones& out) {
  for (const ZoneInfo& zone : zones) {
    v1::Zone& wire = *out.Add();
    wire.set_name(zone.name);
    wire.set_color(zone.color);
    to_wire(zone.shape, *wire.mutable_shape());
  }
}

std::vector<ZoneInfo> from_wire(const WireZones& wire) {
  std::vector<ZoneInfo> zones;
  for (const v1::Zone& zone : wire) {
    if (std::optional<Obstacle> shape = from_wire(zone.shape()))
      zones.push_back({zone.name(), zone.color(), std::move(*shape)});
  }
  return zones;
}

void to_wire(const Obstacle& obstacle, v1::Obstacle& out) {
  if (obstacle.shape != Obstacle::Shape::kCircle) {
    v1::Outline& outline = obstacle.shape == Obstacle::Shape::kWall ? *out.mutable_wall() : *out.mutable_polygon();
    return write_points(obstacle.points, *outline.mutable_points());
  }
  v1::Circle& circle = *out.mutable_circle();
  to_wire(obstacle.points.front(), *circle.mutable_center());
  circle.set_radius(obstacle.radius);
  if (!obstacle.moves()) return;
  v1::Track& track = *circle.mutable_track();
  write_points(obstacle.track.path.points(), *track.mutable_points());
  track.set_loop(obstacle.track.path.loops());
  track.set_speed(obstacle.track.speed);
  track.set_start(obstacle.track.start);
}

std::optional<Obstacle> from_wire(const v1::Obstacle& wire) {
  if (!wire.has_circle()) {
    Obstacle line{.shape = wire.has_wall() ? Obstacle::Shape::kWall : Obstacle::Shape::kPolygon,
                  .points = read_points((wire.has_wall() ? wire.wall() : wire.polygon()).points())};
    return line.points.size() >= 2 ? std::optional(std::move(line)) : std::nullopt;
  }
  const v1::Circle& circle = wire.circle();
  const v1::Track& track = circle.track();
  const Vec2 center = from_wire(circle.center());
  if (!is_in_bounds(center) || !is_in_bounds(circle.radius()) || !is_in_bounds(std::abs(track.speed())) ||
      !std::isfinite(track.start()))
    return std::nullopt;
  return Obstacle{.points = {center},
                  .radius = circle.radius(),
                  .track = {Path(read_points(track.points()), track.loop()), track.speed(), track.start()}};
}

void to_wire(const TileMap& tiles, v1::Tiles& out) {
  out.set_width(tiles.width());
  out.set_height(tiles.height());
  out.set_cell_size(tiles.cell_size());
  for (auto first = tiles.costs().begin(); first != tiles.costs().end();) {
    const auto end = std::find_if(first, tiles.costs().end(), [&](std::uint8_t cost) { return cost != *first; });
    out.add_runs(static_cast<std::uint32_t>(end - first));
    out.add_runs(*first);
    first = end;
  }
}

void to_wire(std::span<const KindInfo> kinds, WireKinds& out) {
  out.Clear();
  for (const KindInfo& info : kinds) {
    v1::Kind& kind = *out.Add();
    kind.set_name(info.name);
    kind.set_radius(info.radius);
    kind.set_max_speed(info.max_speed);
    kind.set_sight(info.sight);
    kind.set_color(info.color);
    kind.set_figure(static_cast<v1::Figure>(info.figure));
    kind.mutable_states()->Assign(info.states.begin(), info.states.end());
    write_values(info.values, *kind.mutable_values());
    for (const StateLook& look : info.state_looks) write_look(look, *kind.add_state_looks());
  }
}

std::optional<std::vector<KindInfo>> from_wire(const WireKinds& wire) {
  if (wire.empty()) return std::nullopt;
  std::vector<KindInfo> kinds;
  for (const v1::Kind& kind : wire) {
    if (!is_in_bounds(kind.radius()) || !is_in_bounds(kind.max_speed()) || !is_in_bounds(kind.sight()))
      return std::nullopt;
    const auto figure =
        v1::Figure_IsValid(kind.figure()) ? static_cast<KindInfo::Figure>(kind.figure()) : KindInfo::Figure::kUnknown;
    kinds.push_back({kind.name(),
                     kind.radius(),
                     kind.max_speed(),
                     kind.color(),
                     figure,
                     {kind.states().begin(), kind.states().end()},
                     read_values(kind.values()),
                     kind.sight(),
                     read_looks(kind)});
  }
  return kinds;
}

void to_wire(std::span<const Obstacle> obstacles, WireObstacles& out) {
  out.Clear();
  for (const Obstacle& obstacle : obstacles) to_wire(obstacle, *out.Add());
}

std::optional<std::vector<Obstacle>> from_wire(const WireObstacles& wire) {
  std::vector<Obstacle> obstacles;
  for (const v1::Obstacle& one : wire) {
    if (one.shape_case() == v1::Obstacle::SHAPE_NOT_SET) continue;  // a shape from a later release
    std::optional<Obstacle> obstacle = from_wire(one);
    if (!obstacle) return std::nullopt;
    obstacles.push_back(std::move(*obstacle));
  }
  return obstacles;
}

bool parse(std::string_view bytes, google::protobuf::MessageLite& message) {
#if GOOGLE_PROTOBUF_VERSION < 4022000
  [[maybe_unused]] static auto* const kSilenced = google::protobuf::SetLogHandler(nullptr);
#endif
  return bytes.size() <= std::numeric_limits<int>::max() &&
         message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

void to_wire_without_scenery(const WorldInfo& world, v1::Welcome& out) {
  out.set_tick_rate(world.tick_rate);
  out.set_snapshot_rate(world.snapshot_rate);
  out.set_view_radius(world.view_radius);
  out.set_fog(world.fog);
  to_wire(world.kinds, *out.mutable_kinds());
  write_values(world.values, *out.mutable_world_values());
  for (const ActionInfo& info : world.actions) {
    v1::ActionInfo& action = *out.add_actions();
    action.set_name(info.name);
    action.set_rate(info.rate);
    action.set_takes(static_cast<v1::ActionInput>(info.takes));
    action.mutable_choices()->Assign(info.choices.begin(), info.choices.end());
    action.set_key(info.key);
  }
  v1::Arena& arena = *out.mutable_arena();
  to_wire(world.arena.size(), *arena.mutable_size());
  arena.set_wraps(world.arena.edges() == Edges::kWrap);
}

void to_wire(const WorldInfo& world, v1::Welcome& out) {
  to_wire_without_scenery(world, out);
  v1::Arena& arena = *out.mutable_arena();
  to_wire(world.arena.obstacles(), *arena.mutable_obstacles());
  to_wire(world.open_doors, *arena.mutable_open_doors());
  to_wire(world.zones, *arena.mutable_zones());
  if (world.arena.tiles() != nullptr) to_wire(*world.arena.tiles(), *arena.mutable_tiles());
}

std::optional<WorldInfo> from_wire(const v1::Welcome& welcome) {
  WorldInfo world{.tick_rate = welcome.tick_rate(),
                  .snapshot_rate = welcome.snapshot_rate(),
                  .view_radius = welcome.view_radius(),
                  .fog = welcome.fog()};
  const Vec2 size = from_wire(welcome.arena().size());
  if (world.tick_rate == 0 || world.snapshot_rate == 0 || !is_in_bounds(world.view_radius) || !is_in_bounds(size) ||
      std::min(size.x, size.y) < 1 || !is_in_bounds(from_wire(welcome.position()))) {
    return std::nullopt;
  }
  std::optional<std::vector<KindInfo>> kinds = from_wire(welcome.kinds());
  if (!kinds) return std::nullopt;
  world.kinds = std::move(*kinds);
  world.values = read_values(welcome.world_values());
  for (const v1::ActionInfo& action : welcome.actions()) {
    const auto takes = static_cast<ActionInfo::Takes>(v1::ActionInput_IsValid(action.takes()) ? action.takes() : 0);
    world.actions.push_back(
        {action.name(), action.rate(), takes, {action.choices().begin(), action.choices().end()}, action.key()});
  }
  std::optional<std::vector<Obstacle>> obstacles = from_wire(welcome.arena().obstacles());
  std::shared_ptr<const TileMap> tiles = read_tiles(welcome.arena().tiles());
  if (!obstacles || (welcome.arena().has_tiles() && !tiles)) return std::nullopt;
  world.open_doors = from_wire(welcome.arena().open_doors()).value_or(std::vector<Obstacle>());
  world.zones = from_wire(welcome.arena().zones());
  world.arena =
      Arena(size, welcome.arena().wraps() ? Edges::kWrap : Edges::kWall, std::move(*obstacles), std::move(tiles));
  return world;
}

}  // namespace drover
