#include "server/replication/replication_server.h"

namespace drover {
namespace {

constexpr std::size_t kSecretBytes = 16;

v1::Welcome describe(const EpochContext& context) {
  v1::Welcome welcome;
  to_wire(context.world, welcome);
  welcome.set_epoch(context.epoch);
  return welcome;
}

void add_name(std::uint32_t player, const std::string& name, v1::Roster& roster) {
  v1::PlayerName& entry = *roster.add_joined();
  entry.set_id(player);
  entry.set_name(name);
}

}  // namespace

ReplicationServer::ReplicationServer(const ReplicationSettings& settings, Host& host, WorldInfo world, Counters first)
    : context_{settings, host, std::move(world), first.epoch, History(settings.history_bytes, first.frame)},
      description_(describe(context_)) {}

void ReplicationServer::receive(const Inbound& inbound, Time now) {
  for (const SocketEvent& event : inbound.events) on_event(event, now);
  for (const Datagram& datagram : inbound.datagrams) on_datagram(datagram, now);
  expire(now);
}

void ReplicationServer::on_event(const SocketEvent& event, Time now) {
  const ReplicationSettings& settings = context_.settings;
  const bool json = event.what == SocketEvent::What::kOpenedForJson;
  if (json || event.what == SocketEvent::What::kOpened) {
    const TokenBucket rate(settings.max_message_rate, settings.max_message_rate, event.time);
    clients_.emplace(event.connection, Client{event.connection, event.bytes, event.time, rate, json});
    return;
  }
  const auto found = clients_.find(event.connection);
  if (found == clients_.end() || found->second.closed) return;
  Client& client = found->second;
  const bool admin = client.session && client.session->options().admin;
  const auto too_large = [&](std::size_t limit) {
    dismiss(client, v1::GOODBYE_REASON_MESSAGE_TOO_LARGE,
            "a message is past the limit of " + std::to_string(limit) + " bytes", now);
  };
  switch (event.what) {
    case SocketEvent::What::kMessage: return on_message(client, event.bytes, nullptr, event.time, now);
    case SocketEvent::What::kUnreadableMessage:
      return dismiss(client, v1::GOODBYE_REASON_BAD_MESSAGE, event.bytes, now);
    case SocketEvent::What::kOversizedMessage:
      // An admin's message can follow Hello before the sockets have learnt to allow the larger limit.
      if (admin) return;
      return too_large(settings.max_message_bytes);
    case SocketEvent::What::kOversizedEvenIfTrusted: return too_large(settings.max_admin_message_bytes);
    case SocketEvent::What::kBacklog:
      return dismiss(client, v1::GOODBYE_REASON_TOO_SLOW, "the client is not reading its messages", now);
    case SocketEvent::What::kClosed: return close_client(client, PlayerOnClose::kKeepForResume, event.bytes, now);
    case SocketEvent::What::kOpened:
    case SocketEvent::What::kOpenedForJson: return;
  }
}

void ReplicationServer::on_datagram(const Datagram& datagram, Time now) {
  const auto found = by_udp_channel_.find(lane_of(datagram.bytes).value_or(0));
  Client* client = found != by_udp_channel_.end() ? found->second : nullptr;
  const std::optional<std::string> bytes =
      client != nullptr && client->session ? client->session->udp_channel()->open(datagram.bytes) : std::nullopt;
  if (bytes) return on_message(*client, *bytes, &datagram, datagram.arrived, now);
  ++totals_.refused_datagrams;
}

void ReplicationServer::on_message(Client& client, std::string_view bytes, const Datagram* datagram, Time arrived,
                                   Time now) {
  if (!client.message_rate.take(arrived)) {
    const auto limit = context_.settings.max_message_rate;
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
    return close_client(client, PlayerOnClose::kRemove, "left", now);
  }
  if (message.has_command()) on_command(client, client.session->options().admin, message.command());
  if (const auto fault = client.session->receive(context_, message, datagram, arrived, now)) refuse(*fault);
}

void ReplicationServer::on_command(const Client& client, bool is_admin, const v1::Command& command) {
  if (is_admin) return context_.host.command(client.id, command);
  v1::Reply refusal;
  refusal.set_id(command.id());
  refusal.set_error("only an admin may send commands; give the admin token in Hello.admin_token");
  reply(client.id, std::move(refusal));
}

void ReplicationServer::admit(Client& client, const v1::Hello& hello, Time now) {
  const auto refuse = [&](const Refusal& why) { dismiss(client, why.reason, why.detail, now); };
  if (const std::optional<Refusal> fault = check_hello(hello, client.json)) return refuse(*fault);
  client.name = hello.name();
  const Admission admission = authenticator_ ? authenticator_(hello) : Admission{};
  if (admission.refusal) return refuse({v1::GOODBYE_REASON_UNAUTHORIZED, *admission.refusal});

  const Session::Options options{.encoding = choose_encoding(hello, client.json).value_or(v1::ENCODING_PLAIN),
                                 .spectator = hello.spectator() || !admission.may_play || only_spectators_,
                                 .admin = admission.admin,
                                 .json = client.json,
                                 .names = hello.names()};
  const bool may_resume =
      !options.spectator && (!options.json || status().on_json < context_.settings.max_json_clients);
  std::uint32_t player = 0;
  if (may_resume) player = resume_player(hello.resume_secret(), admission.subject, now);
  const bool resumed = player != 0;
  if (!resumed && join_refusal_ && !options.admin) return refuse(*join_refusal_);
  if (!admission.subject.empty()) replace_sessions_of(admission.subject, now);
  if (const std::optional<Refusal> full = resumed ? std::nullopt : check_capacity(options)) return refuse(*full);
  if (!resumed && !options.spectator) {
    const Host::Joined joined = context_.host.join(client.name);
    if (joined.player == 0) return refuse({v1::GOODBYE_REASON_SERVER_FULL, joined.refusal});
    player = joined.player;
    ++totals_.joins;
  }
  client.subject = admission.subject;
  open_session(client, hello, options, player, resumed, now);
}

std::optional<Refusal> ReplicationServer::check_capacity(const Session::Options& options) const {
  const ReplicationSettings& settings = context_.settings;
  const auto full = [](std::size_t limit, const char* of) {
    return Refusal{v1::GOODBYE_REASON_SERVER_FULL, "the server is at its limit of " + std::to_string(limit) + of};
  };
  if (options.spectator && settings.max_camera_radius == 0)
    return Refusal{v1::GOODBYE_REASON_NOT_OFFERED, "this server admits no spectators"};
  if (options.admin) return std::nullopt;
  if (sessions_ + away_ >= settings.max_clients) return full(settings.max_clients, " clients");
  if (options.json && status().on_json >= settings.max_json_clients)
    return full(settings.max_json_clients, " JSON clients");
  return std::nullopt;
}

void ReplicationServer::open_session(Client& client, const v1::Hello& hello, const Session::Options& options,
                                     std::uint32_t player, bool resumed, Time now) {
  Session& session = client.session.emplace(client.id, options, now);
  ++sessions_;
  if (options.admin) out_.messages.push_back({client.id, SocketMessage::Delivery::kTrust});
  if (hello.udp() && context_.settings.udp && options.encoding == v1::ENCODING_COMPACT) {
    std::uint32_t id = 0;
    while (id == 0 || by_udp_channel_.contains(id)) id = random_number<std::uint32_t>();
    by_udp_channel_.emplace(id, &client);
    session.open_udp_channel(id, context_.settings.public_udp_port);
  }
  if (hello.resumable() && player != 0) client.resume_secret = random_bytes(kSecretBytes);
  welcome(client, session, player, resumed, now);
  log_lines_.push_back({client.peer, client.name, player,
                        std::string(resumed ? "resumed" : "joined") + (options.admin ? " as an admin" : "")});
}

/// The player that a secret stands for, or 0. The secret is used up, and a connection that still holds it is closed.
std::uint32_t ReplicationServer::resume_player(const std::string& secret, const std::string& subject, Time now) {
  const auto found = claims_.find(secret);
  if (found == claims_.end() || now >= found->second.expires || found->second.subject != subject) return 0;
  const Claim claim = found->second;
  if (claim.expires == Time::max()) {
    dismiss(clients_.at(claim.holder), v1::GOODBYE_REASON_REPLACED, "another connection has resumed this player", now);
  }
  claims_.erase(secret);
  --away_;
  return claim.player;
}

/// The newer session wins, since the older is most likely a connection that has died unnoticed.
void ReplicationServer::replace_sessions_of(const std::string& subject, Time now) {
  for (auto& [id, other] : clients_) {
    if (other.session && other.subject == subject)
      dismiss(other, v1::GOODBYE_REASON_REPLACED, "another connection has joined with a token for the same subject",
              now);
  }
  drop_claims([&](const Claim& claim) { return claim.subject == subject; });
}

std::size_t ReplicationServer::drop_claims(const std::function<bool(const Claim&)>& test) {
  if (away_ == 0) return 0;
  std::size_t dropped = 0;
  for (auto entry = claims_.begin(); entry != claims_.end();) {
    const Claim& claim = entry->second;
    if (claim.expires != Time::max() && test(claim)) {
      context_.host.leave(claim.player);
      entry = claims_.erase(entry);
      ++dropped;
    } else {
      ++entry;
    }
  }
  away_ -= dropped;
  return dropped;
}

bool ReplicationServer::kick(std::uint32_t player, const std::string& reason, Time now) {
  const auto found = by_player_.find(player);
  if (found == by_player_.end())
    return drop_claims([player](const Claim& claim) { return claim.player == player; }) > 0;
  dismiss(*found->second, v1::GOODBYE_REASON_KICKED, reason.empty() ? "kicked by an admin" : reason, now);
  return true;
}

void ReplicationServer::welcome(Client& client, Session& session, std::uint32_t player, bool resumed, Time now) {
  if (roster_changes_.left_size() > 0) send_roster_changes();  // this player may be among those listed as left
  if (player != 0) by_player_[player] = &client;
  if (!client.resume_secret.empty()) claims_[client.resume_secret] = {player, client.id, client.subject};
  v1::Welcome message = description_;
  message.set_resume_secret(client.resume_secret);
  message.set_resumed(resumed);
  session.begin(context_, std::move(message), player, now);

  if (pace_) {
    v1::ServerMessage pace;
    *pace.mutable_pace() = *pace_;
    session.send(pace);
  }
  if (player != 0) add_name(player, client.name, roster_changes_);
  if (!session.options().names) return;
  v1::ServerMessage roster;
  v1::Roster& names = *roster.mutable_roster();
  for (const auto& [id, holder] : by_player_) add_name(id, holder->name, names);
  session.send(roster);
}

void ReplicationServer::expire(Time now) {
  for (auto& [id, client] : clients_) {
    if (client.closed || client.session || now - client.connected < context_.settings.hello_timeout) continue;
    const auto limit_ms = context_.settings.hello_timeout / std::chrono::milliseconds(1);
    dismiss(client, v1::GOODBYE_REASON_TIMED_OUT, "no Hello within the limit of " + std::to_string(limit_ms) + " ms",
            now);
  }
  std::erase_if(clients_, [](const auto& entry) { return entry.second.closed; });
  drop_claims([now](const Claim& claim) { return now >= claim.expires; });
}

void ReplicationServer::dismiss(Client& client, v1::GoodbyeReason reason, const std::string& detail, Time now) {
  v1::ServerMessage message;
  ++totals_.goodbyes.at(reason);
  message.mutable_goodbye()->set_reason(reason);
  message.mutable_goodbye()->set_detail(detail);
  if (client.session) client.session->flush(now, out_);
  out_.messages.push_back({client.id, SocketMessage::Delivery::kLast, message.SerializeAsString()});
  const bool may_resume = reason == v1::GOODBYE_REASON_REPLACED || reason == v1::GOODBYE_REASON_TOO_SLOW;
  close_client(client, may_resume ? PlayerOnClose::kKeepForResume : PlayerOnClose::kRemove, "dismissed: " + detail,
               now);
}

void ReplicationServer::close_client(Client& client, PlayerOnClose on_close, const std::string& why, Time now) {
  const std::uint32_t player = client.session ? client.session->player() : 0;
  client.closed = true;
  log_lines_.push_back({client.peer, client.name, player, why});
  if (!client.session) return;
  if (const UdpChannel* udp_channel = client.session->udp_channel()) by_udp_channel_.erase(udp_channel->id());
  if (by_player_.erase(player) > 0) roster_changes_.add_left(player);
  subscribers_.erase(client.id);
  client.session.reset();
  --sessions_;

  const auto claim = claims_.find(client.resume_secret);
  if (claim != claims_.end() && on_close == PlayerOnClose::kKeepForResume) {
    claim->second.expires = now + context_.settings.resume_window;
    ++away_;
    return;
  }
  claims_.erase(client.resume_secret);
  if (player != 0) context_.host.leave(player);
}

void ReplicationServer::begin_epoch(WorldInfo world, Time now) {
  context_.world = std::move(world);
  context_.epoch = std::max(context_.epoch + 1, 1U);  // 0 is kept for "any"
  context_.history.clear();
  owed_.clear();
  context_.kinds_added = false;
  roster_changes_.Clear();
  description_ = describe(context_);
  by_player_.clear();
  claims_.clear();
  away_ = 0;
  for (auto& [id, client] : clients_) {
    if (!client.session) continue;
    Session& session = *client.session;
    const Host::Joined joined = session.options().spectator ? Host::Joined{} : context_.host.join(client.name);
    if (joined.refusal.empty()) {
      welcome(client, session, joined.player, false, now);
    } else {
      session.lose_player();
      dismiss(client, v1::GOODBYE_REASON_SERVER_FULL, joined.refusal, now);
    }
  }
}

void ReplicationServer::shut_down(Time now) {
  for (auto& [id, client] : clients_) {
    if (!client.closed) dismiss(client, v1::GOODBYE_REASON_SHUTTING_DOWN, "the server is shutting down", now);
  }
}

Outbound ReplicationServer::take_outbound(Time now) {
  send_roster_changes();
  for (auto& [id, client] : clients_) {
    if (client.session) client.session->flush(now, out_);
  }
  return std::exchange(out_, {});
}

ReplicationStatus ReplicationServer::status() const {
  ReplicationStatus status = totals_;
  status.players = by_player_.size();
  status.spectators = sessions_ - by_player_.size();
  status.away = away_;
  for (const auto& [id, client] : clients_) {
    status.on_udp += client.session && client.session->uses_udp() ? 1 : 0;
    status.on_json += client.session && client.json ? 1 : 0;
  }
  return status;
}

}  // namespace drover
