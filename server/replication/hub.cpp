#include "server/replication/hub.h"

namespace drover {
namespace {

constexpr std::size_t kSecretBytes = 16;

v1::Welcome describe(const Stage& stage) {
  v1::Welcome welcome;
  to_wire(stage.world, welcome);
  welcome.set_epoch(stage.epoch);
  return welcome;
}

/// The first that the client lists and the server knows.
std::optional<v1::Encoding> choose_encoding(const v1::Hello& hello) {
  for (const int encoding : hello.encodings()) {
    if (encoding == v1::ENCODING_PLAIN || encoding == v1::ENCODING_COMPACT) return static_cast<v1::Encoding>(encoding);
  }
  return hello.encodings().empty() ? std::optional(v1::ENCODING_PLAIN) : std::nullopt;
}

struct Refusal {
  v1::GoodbyeReason reason = v1::GOODBYE_REASON_UNSPECIFIED;
  std::string detail;
};

std::optional<Refusal> find_fault(const v1::Hello& hello, const ReplicationSettings& settings) {
  if (hello.protocol_version() != kProtocolVersion) {
    return Refusal{v1::GOODBYE_REASON_WRONG_VERSION,
                   "this server speaks protocol version " + std::to_string(kProtocolVersion) +
                       ", and Hello.protocol_version is " + std::to_string(hello.protocol_version())};
  }
  if (hello.name().size() > kLongestName) {
    return Refusal{v1::GOODBYE_REASON_BAD_MESSAGE,
                   "Hello.name is past the limit of " + std::to_string(kLongestName) + " bytes"};
  }
  if (!choose_encoding(hello))
    return Refusal{v1::GOODBYE_REASON_NOT_OFFERED, "this server knows none of Hello.encodings"};
  if (hello.spectator() && settings.max_camera_radius == 0)
    return Refusal{v1::GOODBYE_REASON_NOT_OFFERED, "this server admits no spectators"};
  return std::nullopt;
}

}  // namespace

Hub::Hub(const ReplicationSettings& settings, Host& host, WorldInfo world, Counters first)
    : stage_{settings, host, std::move(world), first.epoch, History(settings.history_bytes, first.frame)},
      description_(describe(stage_)) {}

void Hub::receive(const Inbound& inbound, Time now) {
  for (const SocketEvent& event : inbound.events) on_event(event, now);
  for (const Datagram& datagram : inbound.datagrams) on_datagram(datagram, now);
  expire(now);
}

void Hub::on_event(const SocketEvent& event, Time now) {
  const ReplicationSettings& settings = stage_.settings;
  if (event.what == SocketEvent::What::kOpened) {
    const TokenBucket rate(settings.max_message_rate, settings.max_message_rate, event.time);
    clients_.emplace(event.connection, Client{event.connection, event.bytes, event.time, rate});
    return;
  }
  const auto found = clients_.find(event.connection);
  if (found == clients_.end() || found->second.finished) return;
  Client& client = found->second;
  switch (event.what) {
    case SocketEvent::What::kMessage: return on_message(client, event.bytes, nullptr, event.time, now);
    case SocketEvent::What::kTextMessage:
      return dismiss(client, v1::GOODBYE_REASON_BAD_MESSAGE,
                     "got a text message; send each ClientMessage as a binary one", now);
    case SocketEvent::What::kOversizedMessage:
      return dismiss(client, v1::GOODBYE_REASON_MESSAGE_TOO_LARGE,
                     "a message is past the limit of " + std::to_string(settings.max_message_bytes) + " bytes", now);
    case SocketEvent::What::kBacklog:
      return dismiss(client, v1::GOODBYE_REASON_TOO_SLOW, "the client is not reading its messages", now);
    case SocketEvent::What::kClosed: return finish(client, Player::kWaits, event.bytes, now);
    case SocketEvent::What::kOpened: return;
  }
}

void Hub::on_datagram(const Datagram& datagram, Time now) {
  const auto found = by_lane_.find(lane_of(datagram.bytes).value_or(0));
  Client* client = found != by_lane_.end() ? found->second : nullptr;
  const std::optional<std::string> bytes =
      client != nullptr && client->session ? client->session->lane()->open(datagram.bytes) : std::nullopt;
  if (bytes) return on_message(*client, *bytes, &datagram, datagram.arrived, now);
  ++refused_datagrams_;
}

void Hub::on_message(Client& client, std::string_view bytes, const Datagram* datagram, Time arrived, Time now) {
  if (!client.message_rate.take(arrived)) {
    const auto limit = stage_.settings.max_message_rate;
    return dismiss(client, v1::GOODBYE_REASON_TOO_MANY_MESSAGES,
                   "past the limit of " + std::to_string(limit) + " messages a second", now);
  }
  const auto refuse = [&](std::string_view detail) {
    dismiss(client, v1::GOODBYE_REASON_BAD_MESSAGE, std::string(detail), now);
  };
  v1::ClientMessage message;
  if (!parse(bytes, message)) return refuse("got bytes that are not a drover.v1.ClientMessage");
  if (!client.session)
    return message.has_hello() ? admit(client, message.hello(), now) : refuse("the first message must be Hello");
  if (message.has_hello()) return refuse("got a second Hello");
  if (message.has_leave()) {
    out_.messages.push_back({client.id, SocketMessage::Delivery::kLast});
    return finish(client, Player::kLeaves, "left", now);
  }
  if (const auto fault = client.session->receive(stage_, message, datagram, arrived, now)) refuse(*fault);
}

void Hub::admit(Client& client, const v1::Hello& hello, Time now) {
  const ReplicationSettings& settings = stage_.settings;
  if (const std::optional<Refusal> fault = find_fault(hello, settings))
    return dismiss(client, fault->reason, fault->detail, now);
  client.name = hello.name();

  std::uint32_t player = hello.spectator() ? 0 : reclaim(hello.resume_secret(), now);
  const bool resumed = player != 0;
  if (!resumed && sessions_ + away_ >= settings.max_clients) {
    return dismiss(client, v1::GOODBYE_REASON_SERVER_FULL,
                   "the server is at its limit of " + std::to_string(settings.max_clients) + " clients", now);
  }
  if (!resumed && !hello.spectator()) {
    const Host::Joined joined = stage_.host.join();
    if (joined.player == 0) return dismiss(client, v1::GOODBYE_REASON_SERVER_FULL, joined.refusal, now);
    player = joined.player;
  }

  const v1::Encoding encoding = choose_encoding(hello).value_or(v1::ENCODING_PLAIN);
  Session& session = client.session.emplace(client.id, hello, encoding, now);
  ++sessions_;
  if (hello.udp() && settings.udp && encoding == v1::ENCODING_COMPACT) {
    std::uint32_t lane = 0;
    while (lane == 0 || !by_lane_.emplace(lane, &client).second) lane = random_number<std::uint32_t>();
    session.open_lane(lane, settings.public_udp_port);
  }
  if (hello.resumable() && player != 0) client.resume_secret = random_bytes(kSecretBytes);
  welcome(client, session, player, resumed, now);
  notes_.push_back({client.peer, client.name, player, resumed ? "resumed" : "joined"});
}

/// The player that a secret stands for, or 0. The secret is used up, and a connection that still holds it is closed.
std::uint32_t Hub::reclaim(const std::string& secret, Time now) {
  const auto found = claims_.find(secret);
  if (found == claims_.end() || now >= found->second.expires) return 0;
  const Claim claim = found->second;
  if (claim.expires == Time::max()) {
    dismiss(clients_.at(claim.holder), v1::GOODBYE_REASON_REPLACED, "another connection has resumed this player", now);
  }
  claims_.erase(secret);
  --away_;
  return claim.player;
}

void Hub::welcome(Client& client, Session& session, std::uint32_t player, bool resumed, Time now) {
  if (player != 0) by_player_[player] = &client;
  if (!client.resume_secret.empty()) claims_[client.resume_secret] = {player, client.id};
  v1::Welcome message = description_;
  message.set_resume_secret(client.resume_secret);
  message.set_resumed(resumed);
  session.begin(stage_, std::move(message), player, now);
}

void Hub::expire(Time now) {
  for (auto& [id, client] : clients_) {
    if (client.finished || client.session || now - client.connected < stage_.settings.hello_timeout) continue;
    const auto limit_ms = stage_.settings.hello_timeout / std::chrono::milliseconds(1);
    dismiss(client, v1::GOODBYE_REASON_TIMED_OUT, "no Hello within the limit of " + std::to_string(limit_ms) + " ms",
            now);
  }
  std::erase_if(clients_, [](const auto& entry) { return entry.second.finished; });
  if (away_ == 0) return;
  away_ -= std::erase_if(claims_, [&](const auto& entry) {
    const bool over = now >= entry.second.expires;
    if (over) stage_.host.leave(entry.second.player);
    return over;
  });
}

void Hub::dismiss(Client& client, v1::GoodbyeReason reason, const std::string& detail, Time now) {
  v1::ServerMessage message;
  message.mutable_goodbye()->set_reason(reason);
  message.mutable_goodbye()->set_detail(detail);
  if (client.session) client.session->flush(now, out_);
  out_.messages.push_back({client.id, SocketMessage::Delivery::kLast, message.SerializeAsString()});
  const bool blameless = reason == v1::GOODBYE_REASON_REPLACED || reason == v1::GOODBYE_REASON_TOO_SLOW;
  finish(client, blameless ? Player::kWaits : Player::kLeaves, "dismissed: " + detail, now);
}

void Hub::finish(Client& client, Player fate, const std::string& why, Time now) {
  const std::uint32_t player = client.session ? client.session->player() : 0;
  client.finished = true;
  notes_.push_back({client.peer, client.name, player, why});
  if (!client.session) return;
  if (const UdpLane* lane = client.session->lane()) by_lane_.erase(lane->id());
  by_player_.erase(player);
  client.session.reset();
  --sessions_;

  const auto claim = claims_.find(client.resume_secret);
  if (claim != claims_.end() && fate == Player::kWaits) {
    claim->second.expires = now + stage_.settings.resume_window;
    ++away_;
    return;
  }
  claims_.erase(client.resume_secret);
  if (player != 0) stage_.host.leave(player);
}

void Hub::publish(const std::function<void(Frame&)>& capture, Time due, Time now, const ParallelFor& parallel_for) {
  if (sessions_ == 0) return stage_.history.skip();
  stage_.history.push(capture);
  stage_.shared_deltas.prepare(stage_.history, stage_.world.tick_rate, parallel_for);
  std::vector<Session*> sessions;
  sessions.reserve(sessions_);
  for (auto& [id, client] : clients_) {
    if (client.session) sessions.push_back(&*client.session);
  }
  const auto time_ms = static_cast<std::uint32_t>(due.time_since_epoch() / std::chrono::milliseconds(1));
  parallel_for(sessions.size(), [&](std::size_t i) { sessions[i]->send_snapshot(stage_, time_ms, now); });
}

void Hub::tell(std::uint32_t player, const v1::Event& event, Time now) {
  const auto found = by_player_.find(player);
  if (found == by_player_.end()) return;
  if (std::optional<Session>& session = found->second->session) session->tell(event, now);
}

void Hub::change_obstacles(const Arena& arena) {
  stage_.world.arena = arena;
  v1::ServerMessage message;
  to_wire(arena.obstacles(), *message.mutable_obstacles()->mutable_obstacles());
  *description_.mutable_arena()->mutable_obstacles() = message.obstacles().obstacles();
  for (auto& [id, client] : clients_) {
    if (client.session) client.session->send(message);
  }
}

void Hub::begin_epoch(WorldInfo world, Time now) {
  stage_.world = std::move(world);
  stage_.epoch = std::max(stage_.epoch + 1, 1U);  // 0 is kept for "any"
  stage_.history.clear();
  description_ = describe(stage_);
  by_player_.clear();
  claims_.clear();
  away_ = 0;
  for (auto& [id, client] : clients_) {
    if (!client.session) continue;
    Session& session = *client.session;
    const Host::Joined joined = session.is_spectator() ? Host::Joined{} : stage_.host.join();
    if (joined.refusal.empty()) {
      welcome(client, session, joined.player, false, now);
    } else {
      session.lose_player();
      dismiss(client, v1::GOODBYE_REASON_SERVER_FULL, joined.refusal, now);
    }
  }
}

void Hub::shut_down(Time now) {
  for (auto& [id, client] : clients_) {
    if (!client.finished) dismiss(client, v1::GOODBYE_REASON_SHUTTING_DOWN, "the server is shutting down", now);
  }
}

Outbound Hub::take_outbound(Time now) {
  for (auto& [id, client] : clients_) {
    if (client.session) client.session->flush(now, out_);
  }
  return std::exchange(out_, {});
}

HubStatus Hub::status() const {
  HubStatus status{.players = by_player_.size(),
                   .spectators = sessions_ - by_player_.size(),
                   .away = away_,
                   .refused_datagrams = refused_datagrams_};
  for (const auto& [id, client] : clients_) status.on_udp += client.session && client.session->uses_udp() ? 1 : 0;
  return status;
}

}  // namespace drover
