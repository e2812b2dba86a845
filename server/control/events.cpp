#include "server/control/events.h"

namespace drover {
namespace {

class EventWriter {
 public:
  EventWriter(const World& world, v1::Event& out) : definition_(world.definition()), out_(out) {}

  void operator()(const Contact& event) {
    v1::Contact& wire = *out_.mutable_contact();
    wire.set_player_id(event.player);
    wire.set_agent_id(event.agent);
    wire.set_kind(event.kind);
    to_wire(event.position, *wire.mutable_position());
  }

  void operator()(const Spawned& event) {
    v1::Spawned& wire = *out_.mutable_spawned();
    wire.set_first_id(event.first);
    wire.set_count(event.count);
    wire.set_kind(event.kind);
  }

  void operator()(const Despawned& event) {
    out_.mutable_despawned()->set_agent_id(event.agent);
    out_.mutable_despawned()->set_kind(event.kind);
  }

  void operator()(const StateChanged& event) {
    v1::StateChanged& wire = *out_.mutable_state_changed();
    wire.set_agent_id(event.agent);
    wire.set_from(event.from);
    wire.set_to(event.to);
  }

  void operator()(const ZoneCrossed& event) {
    v1::ZoneCrossed& wire = event.entered ? *out_.mutable_entered() : *out_.mutable_exited();
    wire.set_agent_id(event.agent);
    wire.set_zone(definition_.zones[event.zone].name);
  }

  void operator()(const Acted& event) {
    v1::Acted& wire = *out_.mutable_acted();
    wire.set_player_id(event.player);
    wire.set_action(definition_.actions[event.action].name);
    to_wire(event.aim, *wire.mutable_aim());
    wire.set_data(event.data);
  }

  void operator()(const Touched& event) {
    v1::Touched& wire = *out_.mutable_touched();
    wire.set_agent_id(event.agent);
    wire.set_other_id(event.other);
    to_wire(event.position, *wire.mutable_position());
  }

  void operator()(const Stuck& event) { write(event.agent, event.position, *out_.mutable_stuck()); }
  void operator()(const Arrived& event) { write(event.agent, event.position, *out_.mutable_arrived()); }
  void operator()(const Unreachable& event) { write(event.agent, event.destination, *out_.mutable_unreachable()); }
  void operator()(const PlayerTeleported& /*event*/) {}
  void operator()(const ObstaclesChanged& /*event*/) {}
  void operator()(const KindsChanged& /*event*/) {}

 private:
  static void write(AgentId agent, Vec2 position, v1::AgentAt& wire) {
    wire.set_agent_id(agent);
    to_wire(position, *wire.mutable_position());
  }

  const Definition& definition_;
  v1::Event& out_;
};

}  // namespace

std::optional<v1::Event> to_wire(const Event& event, const World& world) {
  v1::Event wire;
  wire.set_tick(world.tick());
  std::visit(EventWriter(world, wire), event);
  return wire.what_case() != v1::Event::WHAT_NOT_SET ? std::optional(std::move(wire)) : std::nullopt;
}

v1::Event custom_event(const std::string& name, const std::string& data, std::optional<Vec2> at, const World& world) {
  v1::Event wire;
  wire.set_tick(world.tick());
  wire.mutable_custom()->set_name(name);
  wire.mutable_custom()->set_data(data);
  if (at) to_wire(*at, *wire.mutable_custom()->mutable_at());
  return wire;
}

Contact as_told_to_player(const Contact& contact, const World& world) {
  if (!world.definition().world.fog) return contact;
  const Vec2 place = world.find(contact.player).value_or(Body{}).position;
  const bool is_seen = distance(place, contact.position) <= world.kind(kPlayerKind).sight ||
                       std::ranges::binary_search(world.players_who_see(contact.position), contact.player);
  return is_seen ? contact : Contact{.player = contact.player, .position = place};
}

v1::Event message_event(const std::string& text, const World& world) {
  v1::Event wire;
  wire.set_tick(world.tick());
  wire.mutable_message()->set_text(text);
  return wire;
}

}  // namespace drover
