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

}  // namespace

WorldInfo describe(const World& world) {
  const Definition& definition = world.definition();
  WorldInfo info{.tick_rate = static_cast<std::uint32_t>(definition.world.tick_rate),
                 .snapshot_rate = static_cast<std::uint32_t>(definition.world.snapshots_per_second()),
                 .view_radius = definition.player.view_radius,
                 .arena = world.arena()};
  for (std::size_t id = 0; id < world.kind_count(); ++id) {
    const KindDefinition& kind = world.kind(static_cast<KindId>(id));
    info.kinds.push_back(
        {kind.name, kind.radius, kind.max_speed, kind.color.value_or(Color{}).rgb, figure_of(kind.figure)});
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

  frame.players.clear();
  for (const Body& player : world.players()) frame.players.push_back({player.id, player.position});
}

v1::Event to_wire(const Contact& contact, std::uint64_t tick) {
  v1::Event event;
  event.set_tick(tick);
  v1::Contact& wire = *event.mutable_contact();
  wire.set_player_id(contact.player);
  wire.set_agent_id(contact.agent);
  wire.set_kind(contact.kind);
  to_wire(contact.position, *wire.mutable_position());
  return event;
}

}  // namespace drover
