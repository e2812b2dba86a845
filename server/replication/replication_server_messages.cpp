// The part of ReplicationServer that sends clients the game's events, replies and changes.
#include "server/replication/replication_server.h"

namespace drover {

void ReplicationServer::broadcast(const v1::ServerMessage& message) {
  for (auto& [id, client] : clients_) {
    if (client.session) client.session->send(message);
  }
}

void ReplicationServer::send_contact(std::uint32_t player, const v1::Event& event, Time now) {
  const auto found = by_player_.find(player);
  // A subscriber gets the contact among all the other events.
  if (found == by_player_.end() || subscribers_.contains(found->second->id)) return;
  if (std::optional<Session>& session = found->second->session) session->send_contact(event, now);
}

void ReplicationServer::send_message(std::uint32_t player, const v1::Event& event) {
  v1::ServerMessage message;
  *message.mutable_event() = event;
  if (player == 0) return broadcast(message);
  const auto found = by_player_.find(player);
  if (found == by_player_.end()) return;
  if (std::optional<Session>& session = found->second->session) session->send(message);
}

void ReplicationServer::send_to_subscribers(const v1::Event& event, Time now) {
  for (const ConnectionId id : subscribers_) {
    if (std::optional<Session>& session = clients_.at(id).session) session->send_subscribed_event(event, now);
  }
}

void ReplicationServer::subscribe(ConnectionId admin, bool to_events) {
  const auto found = clients_.find(admin);
  subscribers_.erase(admin);
  if (to_events && found != clients_.end() && found->second.session) subscribers_.insert(admin);
}

void ReplicationServer::reply(ConnectionId admin, v1::Reply reply) {
  const auto found = clients_.find(admin);
  if (found == clients_.end()) return;
  v1::ServerMessage message;
  *message.mutable_reply() = std::move(reply);
  if (std::optional<Session>& session = found->second.session) session->send(message);
}

void ReplicationServer::change_pace(const v1::Pace& pace) {
  const bool shared_entries = !pace.paused() && pace.time_scale() == 1 && pace.recording_seconds() == 0;
  pace_ = shared_entries ? std::nullopt : std::optional(pace);
  v1::ServerMessage message;
  *message.mutable_pace() = pace;
  broadcast(message);
}

void ReplicationServer::change_kinds(std::vector<KindInfo> kinds, float view_radius) {
  context_.kinds_added |= kinds.size() != context_.world.kinds.size();
  context_.world.kinds = std::move(kinds);
  context_.world.view_radius = view_radius;
  v1::ServerMessage message;
  to_wire(context_.world.kinds, *message.mutable_kinds()->mutable_kinds());
  message.mutable_kinds()->set_view_radius(view_radius);
  *description_.mutable_kinds() = message.kinds().kinds();
  description_.set_view_radius(view_radius);
  broadcast(message);
}

void ReplicationServer::change_obstacles(const Arena& arena) {
  context_.world.arena = arena;
  v1::ServerMessage message;
  to_wire(arena.obstacles(), *message.mutable_obstacles()->mutable_obstacles());
  *description_.mutable_arena()->mutable_obstacles() = message.obstacles().obstacles();
  broadcast(message);
}

void ReplicationServer::send_roster_changes() {
  if (roster_changes_.joined_size() + roster_changes_.left_size() == 0) return;
  v1::ServerMessage message;
  *message.mutable_roster() = std::exchange(roster_changes_, {});
  for (auto& [id, client] : clients_) {
    if (client.session && client.session->options().names) client.session->send(message);
  }
}

}  // namespace drover
