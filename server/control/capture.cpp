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

void capture_details(const World& world, FrameDetails& details) {
  const Agents& agents = world.agents();
  const Values& values = world.values();
  details.world_values = values.world;
  details.stride = values.stride();
  details.agents.assign(values.is_unused() ? 0 : agents.slots(), {});
  details.values.resize(details.agents.size() * details.stride);
  for (Slot slot = 0; slot < details.agents.size(); ++slot) {
    if (!agents.is_taken(slot)) continue;
    const Tag& tag = agents.tags[agents.row_of(slot)];
    details.agents[slot] = {values.revision(slot), tag.state,
                            static_cast<std::uint8_t>(world.kind(tag.kind).values.size())};
    std::ranges::copy(values.of(slot), details.values.begin() + static_cast<std::ptrdiff_t>(slot * details.stride));
  }
}

}  // namespace

WorldInfo describe(const World& world) {
  const Definition& definition = world.definition();
  WorldInfo info{.tick_rate = static_cast<std::uint32_t>(definition.world.tick_rate),
                 .snapshot_rate = static_cast<std::uint32_t>(definition.world.snapshots_per_second()),
                 .view_radius = definition.player.view_radius,
                 .arena = world.arena(),
                 .values = describe(definition.world.values)};
  for (const ActionDefinition& action : definition.actions) info.actions.push_back({action.name, action.rate});
  for (std::size_t id = 0; id < world.kind_count(); ++id) {
    const KindDefinition& kind = world.kind(static_cast<KindId>(id));
    info.kinds.push_back({kind.name,
                          kind.radius,
                          kind.max_speed,
                          kind.color.value_or(Color{}).rgb,
                          figure_of(kind.figure),
                          {},
                          describe(kind.values)});
    for (const StateDefinition& state : kind.states) info.kinds.back().states.push_back(state.name);
  }
  return info;
}

void capture(const World& world, const Execution& execution, Frame& frame) {
  const Agents& agents = world.agents();
  frame.tick = world.tick();
  frame.agents.resize(agents.slots());
  frame.hunting.resize(agents.slots());
  // By slot: the frame and the records are then read in order, and the columns are in the cache from the tick.
  execution.for_each_range(agents.slots(), [&](Slot begin, Slot end) {
    for (Slot slot = begin; slot < end; ++slot) {
      AgentState& state = frame.agents[slot] = {};
      if (!agents.is_taken(slot)) continue;
      const Row row = agents.row_of(slot);
      const Record& record = agents.record_in(slot);
      state.id = agents.tags[row].id;
      state.kind = agents.tags[row].kind;
      state.jumps = record.jumps % AgentState::kJumpsModulus;
      state.quantize(agents.now.position(row), agents.now.velocity(row), agents.now.heading(row));
      frame.hunting[slot] = record.hunting;
    }
  });

  capture_details(world, frame.details);
  frame.players.clear();
  for (const Body& player : world.players()) frame.players.push_back({player.id, player.position});
}

}  // namespace drover
