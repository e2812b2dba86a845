#include "server/control/capture.h"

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
  for (const ValueDefinition& value : values) infos.push_back({value.name, value.min, value.max});
  return infos;
}

/// Sizes the frame's states and values for the world's agents. If no kind has any, the frame holds none.
void size_details(const World& world, FrameDetails& details) {
  details.world_values.assign(world.values().begin(), world.values().end());
  details.stride = 0;
  bool has_states = false;
  for (std::size_t id = 0; id < world.kind_count(); ++id) {
    const KindDefinition& kind = world.kind(static_cast<KindId>(id));
    details.stride = std::max(details.stride, kind.values.size());
    has_states |= !kind.states.empty();
  }
  details.agents.resize(has_states || details.stride > 0 ? world.roster_size() : 0);
  details.values.assign(details.agents.size() * details.stride, 0);
}

/// A frame keeps each agent at the same index as the world's roster does.
void capture_agent(const AgentInfo& agent, std::uint32_t index, Frame& frame) {
  const Body& body = agent.body;
  AgentState& state = frame.agents[index];
  state = {};
  if (body.id != kNoAgent) {
    state.id = body.id;
    state.kind = agent.kind;
    state.jumps = agent.jumps % AgentState::kJumpsModulus;
    state.quantize(body.position, body.velocity, body.heading);
  }
  frame.hunting[index] = agent.hunting;

  FrameDetails& details = frame.details;
  if (details.agents.empty()) return;
  details.agents[index] = {agent.revision, agent.state, static_cast<std::uint8_t>(agent.values.size())};
  std::ranges::copy(agent.values, std::span(details.values).subspan(index * details.stride).begin());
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
                     .values = describe(kind.values)});
    for (const StateDefinition& state : kind.states) kinds.back().states.push_back(state.name);
  }
  return kinds;
}

WorldInfo describe(const World& world) {
  const Definition& definition = world.definition();
  WorldInfo info{.tick_rate = static_cast<std::uint32_t>(definition.world.tick_rate),
                 .snapshot_rate = static_cast<std::uint32_t>(definition.world.snapshots_per_second()),
                 .view_radius = definition.player.view_radius,
                 .kinds = describe_kinds(world),
                 .arena = world.arena(),
                 .values = describe(definition.world.values)};
  for (const ActionDefinition& action : definition.actions) info.actions.push_back({action.name, action.rate});
  return info;
}

void capture(const World& world, const Execution& execution, Frame& frame) {
  frame.tick = world.tick();
  frame.agents.resize(world.roster_size());
  frame.hunting.resize(world.roster_size());
  size_details(world, frame.details);
  execution.for_each_range(world.roster_size(), [&](std::uint32_t begin, std::uint32_t end) {
    constexpr std::uint32_t kBlockSize = 128;  // small enough to stay in the first-level cache
    std::array<AgentInfo, kBlockSize> block;
    for (std::uint32_t first = begin; first < end; first += kBlockSize) {
      const std::uint32_t count = std::min(kBlockSize, end - first);
      world.read_roster(first, std::span(block).first(count));
      for (std::uint32_t i = 0; i < count; ++i) capture_agent(block[i], first + i, frame);
    }
  });

  frame.players.clear();
  for (const Body& player : world.players()) frame.players.push_back({player.id, player.position});
}

}  // namespace drover
