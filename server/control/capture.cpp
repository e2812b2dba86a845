#include "server/control/capture.h"

#include "common/geometry/trigonometry.h"

namespace drover {
namespace {

KindInfo::Figure figure_of(Figure figure) {
  switch (figure) {
    case Figure::kArrow: return KindInfo::Figure::kArrow;
    case Figure::kDart: return KindInfo::Figure::kDart;
    case Figure::kDiamond: return KindInfo::Figure::kDiamond;
    case Figure::kSquare: return KindInfo::Figure::kSquare;
    case Figure::kDisc: return KindInfo::Figure::kDisc;
    case Figure::kAuto: break;
  }
  return KindInfo::Figure::kUnknown;
}

std::vector<ValueInfo> describe(std::span<const ValueDefinition> values) {
  std::vector<ValueInfo> infos;
  for (const ValueDefinition& value : values)
    infos.push_back({value.name, value.min, value.max, static_cast<ValueInfo::Visible>(value.visible),
                     value.visible == Visible::kServer ? 0 : value.initial});
  return infos;
}

/// Empty if every state looks like the kind.
std::vector<StateLook> describe_looks(const KindDefinition& kind, float max_radius) {
  std::vector<StateLook> looks;
  bool has_any = false;
  for (const StateDefinition& state : kind.states) {
    StateLook& look = looks.emplace_back();
    const auto add_cone = [&](const Transition& transition) {
      const Targeted* watch = watch_of(transition);
      if (!kind.show_sight || watch == nullptr) return;
      const SightCone cone{std::min(watch->sight.radius, max_radius), to_radians(watch->sight.angle_deg)};
      if (std::ranges::count(look.cones, cone) == 0) look.cones.push_back(cone);
    };
    std::ranges::for_each(kind.transitions, add_cone);
    std::ranges::for_each(state.transitions, add_cone);
    if (state.color) look.color = state.color->rgb;
    has_any |= look.color || !look.cones.empty();
  }
  return has_any ? looks : std::vector<StateLook>();
}

/// Sizes the frame's states and values for the world's agents. If no kind has any, the frame holds none.
void size_details(const World& world, FrameDetails& details) {
  details.world_values.assign(world.values().begin(), world.values().end());
  details.private_world_values = PrivateValues::among(world.definition().world.values);
  details.kinds.clear();
  details.stride = 0;
  bool has_states = false;
  for (std::size_t id = 0; id < world.kind_count(); ++id) {
    const KindDefinition& kind = world.kind(static_cast<KindId>(id));
    details.stride = std::max(details.stride, kind.values.size());
    details.kinds.push_back({kind.sight, PrivateValues::among(kind.values)});
    has_states |= !kind.states.empty();
  }
  details.agents.assign(has_states || details.stride > 0 || world.has_allegiances() ? world.roster_size() : 0, {});
  details.values.assign(details.agents.size() * details.stride, 0);
}

constexpr std::uint32_t kBlockSize = 128;  // small enough to stay in the first-level cache

/// A frame keeps each agent at the same index as the world's roster does.
void capture_bodies(const World& world, std::uint32_t first, std::uint32_t count, Frame& frame) {
  thread_local std::array<RosterBody, kBlockSize> room;
  const std::span<RosterBody> block = std::span(room).first(count);
  world.read_bodies(first, block);
  for (const RosterBody& agent : block) __builtin_prefetch(&frame.agents[agent.place], 1);
  for (const RosterBody& agent : block) {
    AgentState state{.id = agent.body.id, .kind = agent.kind};
    state.quantize(agent.body.position, agent.body.velocity, agent.body.heading);
    frame.agents[agent.place] = state;
    if (!frame.details.agents.empty()) frame.details.agents[agent.place].state = agent.state;
  }
}

/// After the bodies.
void capture_details(const World& world, std::uint32_t first, std::uint32_t count, Frame& frame) {
  thread_local std::array<RosterDetails, kBlockSize> room;
  const std::span<RosterDetails> block = std::span(room).first(count);
  world.read_details(first, block);
  FrameDetails& details = frame.details;
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t place = first + i;
    AgentState& agent = frame.agents[place];
    agent.jumps = block[i].jumps % AgentState::kJumpsModulus;
    frame.hunting[place] = block[i].hunting;
    if (details.agents.empty() || agent.id == kNoAgent) continue;
    const std::span<const float> values = block[i].values.first(world.kind(agent.kind).values.size());
    details.agents[place] = {block[i].revision, details.agents[place].state, static_cast<std::uint8_t>(values.size()),
                             block[i].allegiance.team, block[i].allegiance.owner};
    std::ranges::copy(values, std::span(details.values).subspan(place * details.stride).begin());
  }
}

}  // namespace

std::vector<KindInfo> describe_kinds(const World& world) {
  std::vector<KindInfo> kinds;
  for (std::size_t id = 0; id < world.kind_count(); ++id) {
    const KindDefinition& kind = world.kind(static_cast<KindId>(id));
    kinds.push_back({.name = kind.name,
                     .radius = kind.radius,
                     .max_speed = kind.max_speed,
                     .color = kind.color.value_or(Color{}).rgb,
                     .figure = figure_of(kind.figure),
                     .values = describe(kind.values),
                     .sight = kind.sight,
                     .state_looks = describe_looks(kind, length(world.arena().size()))});
    for (const StateDefinition& state : kind.states) kinds.back().states.push_back(state.name);
  }
  return kinds;
}

std::vector<Obstacle> describe_open_doors(const World& world) {
  std::vector<Obstacle> doors;
  for (std::size_t i = 0; i < world.definition().obstacles.size(); ++i) {
    if (world.is_open(i)) doors.push_back(world.shape_of_obstacle(i));
  }
  return doors;
}

ZoneInfo describe(const ZoneDefinition& zone) {
  constexpr Color kGrey{0x9fb3d1};
  Obstacle shape{.shape = Obstacle::Shape::kPolygon, .points = zone.polygon};
  if (const std::optional<Box>& box = zone.area)
    shape.points = {box->min, {box->max.x, box->min.y}, box->max, {box->min.x, box->max.y}};
  if (zone.circle) shape = {.points = {zone.circle->center}, .radius = zone.circle->radius};
  return {zone.name, zone.color.value_or(kGrey).rgb, std::move(shape)};
}

WorldInfo describe(const World& world) {
  const Definition& definition = world.definition();
  WorldInfo info{.tick_rate = static_cast<std::uint32_t>(definition.world.tick_rate),
                 .snapshot_rate = static_cast<std::uint32_t>(definition.world.snapshots_per_second()),
                 .view_radius = definition.player.view_radius,
                 .kinds = describe_kinds(world),
                 .arena = world.arena(),
                 .values = describe(definition.world.values),
                 .fog = definition.world.fog,
                 .open_doors = describe_open_doors(world)};
  for (const ZoneDefinition& zone : definition.zones) {
    if (zone.color) info.zones.push_back(describe(zone));
  }
  for (const ActionDefinition& action : definition.actions)
    info.actions.push_back(
        {action.name, action.rate, static_cast<ActionInfo::Takes>(action.takes), action.choices, action.key});
  return info;
}

void capture(const World& world, const Execution& execution, Frame& frame) {
  frame.tick = world.tick();
  frame.agents.assign(world.roster_size(), {});
  frame.hunting.resize(world.roster_size());
  size_details(world, frame.details);
  const auto in_blocks = [&](std::uint32_t count, const auto& capture_block) {
    execution.for_each_range(count, [&](std::uint32_t begin, std::uint32_t end) {
      for (std::uint32_t first = begin; first < end; first += kBlockSize)
        capture_block(world, first, std::min(kBlockSize, end - first), frame);
    });
  };
  in_blocks(world.agent_count(), capture_bodies);
  in_blocks(world.roster_size(), capture_details);

  frame.players.clear();
  frame.player_fade_time_s = world.definition().player.fade_time_s;
  for (const PlayerInfo& player : world.player_infos()) {
    frame.players.push_back({.id = player.id,
                             .position = player.position,
                             .team = player.team,
                             .speed_scale = player.speed_scale,
                             .pushed = player.pushed,
                             .knock = player.knock});
  }
}

}  // namespace drover
