#include "server/replication/session.h"

#include "server/replication/plain_encoder.h"

namespace drover {
namespace {

/// A crowd on top of a player must not bury the connection in events.
constexpr double kContactsPerSecond = 1000;
constexpr double kSubscribedEventsPerSecond = 5000;
constexpr Duration kMaxRewind = std::chrono::milliseconds(250);
/// States and values may take this share of a client's budget, beside its snapshots.
constexpr double kDetailsShare = 0.25;

template <typename Item>
void move_all(std::vector<Item>& from, std::vector<Item>& to) {
  std::ranges::move(from, std::back_inserter(to));
  from.clear();
}

}  // namespace

Session::Session(ConnectionId connection, const Options& options, Time now)
    : connection_(connection),
      options_(options),
      contact_rate_(kContactsPerSecond, kContactsPerSecond, now),
      subscription_rate_(kSubscribedEventsPerSecond, kSubscribedEventsPerSecond, now) {}

void Session::open_udp_channel(std::uint32_t id, std::uint16_t port) {
  udp_offer_ = UdpChannel::make_offer(id, port);
  udp_.emplace(*udp_offer_);
}

void Session::begin(const EpochContext& context, v1::Welcome welcome, std::uint32_t player, Time now) {
  const WorldInfo& world = context.world;
  player_ = player;
  camera_ = {world.arena.size() / 2, std::min(world.view_radius, context.settings.max_camera_radius)};
  held_contact_.reset();
  details_encoder_.emplace(kDetailsShare * context.settings.client_budget, now);
  action_rates_.clear();
  // The second token forgives two honest actions that the network has bunched together.
  for (const ActionInfo& action : world.actions)
    action_rates_.emplace_back(action.rate, 1 + std::min(action.rate / 4, 1.F), now);
  if (options_.encoding == v1::ENCODING_COMPACT)
    delta_encoder_.emplace(context.settings.client_budget, world.tick_rate, world.snapshot_rate, now);

  welcome.set_player_id(player);
  welcome.set_admin(options_.admin);
  to_wire(options_.spectator ? camera_.center : context.host.position_of(player), *welcome.mutable_position());
  if (options_.spectator) welcome.set_view_radius(context.settings.max_camera_radius);
  welcome.set_encoding(options_.encoding);
  if (udp_offer_) *welcome.mutable_udp() = *udp_offer_;
  udp_offer_.reset();
  v1::ServerMessage message;
  *message.mutable_welcome() = std::move(welcome);
  send(message);
}

std::optional<std::string_view> Session::receive(const EpochContext& context, const v1::ClientMessage& message,
                                                 const Datagram* datagram, Time arrived, Time now) {
  if (datagram != nullptr && udp_) {
    if (message.has_challenge()) udp_->on_answer(datagram->address, message.challenge().nonce());
    if (!udp_->is_proven(datagram->address)) udp_->challenge(*datagram, out_);
  }
  if (delta_encoder_ && message.ack().epoch() == context.epoch) delta_encoder_->acknowledge(message.ack(), arrived);
  switch (message.body_case()) {
    case v1::ClientMessage::kInput: return take_input(context, message.input());
    case v1::ClientMessage::kAction: return take_action(context, message.action(), arrived);
    case v1::ClientMessage::kPing: answer_ping(message.ping(), datagram, now - arrived); break;
    case v1::ClientMessage::kUseUdp:
      if (datagram == nullptr) switch_transport(message.use_udp().enabled());
      break;
    // A challenge is handled above, and ReplicationServer handles the other three.
    case v1::ClientMessage::kChallenge:
    case v1::ClientMessage::kHello:
    case v1::ClientMessage::kLeave:
    case v1::ClientMessage::kCommand:
    case v1::ClientMessage::BODY_NOT_SET: break;
  }
  return std::nullopt;
}

void Session::switch_transport(bool use_udp) {
  if (!delta_encoder_ || !udp_) return;
  use_udp_ = use_udp;
  delta_encoder_->congestion().on_new_path();
}

std::optional<std::string_view> Session::take_input(const EpochContext& context, const v1::Input& input) {
  const auto& earlier = input.earlier();
  const Vec2 position = from_wire(input.position());
  if (!input.has_position()) return "Input has no position";
  if (!is_finite(position) || !std::isfinite(input.view_radius()) ||
      !std::ranges::all_of(earlier, [](float v) { return std::isfinite(v); })) {
    return "Input holds a number that is NaN or infinite";
  }
  if (earlier.size() % 2 != 0 || earlier.size() > static_cast<int>(2 * kMaxRepeatedInputs))
    return "Input.earlier must be at most 64 pairs of x and y";

  const std::int32_t unseen = ahead_by(input.sequence(), input_sequence_);
  if (unseen <= 0 || (input.epoch() != 0 && input.epoch() != context.epoch)) return std::nullopt;
  input_sequence_ = input.sequence();
  if (options_.spectator) {
    camera_.center = Box{{}, context.world.arena.size()}.clamp(position);
    if (input.view_radius() > 0) camera_.radius = std::min(input.view_radius(), context.settings.max_camera_radius);
    return std::nullopt;
  }
  // An input repeats the positions before it, so that those of lost inputs can still be applied.
  const int missed = std::min(unseen - 1, earlier.size() / 2);
  for (int i = earlier.size() - 2 * missed; i < earlier.size(); i += 2) {
    context.host.move(player_, {earlier[i], earlier[i + 1]});
  }
  context.host.move(player_, position);
  return std::nullopt;
}

std::optional<std::string_view> Session::take_action(const EpochContext& context, const v1::Action& action,
                                                     Time arrived) {
  if (!is_finite(from_wire(action.aim()))) return "Action.aim holds a number that is NaN or infinite";
  const std::vector<ActionInfo>& known = context.world.actions;
  const auto index =
      static_cast<std::size_t>(std::ranges::find(known, action.name(), &ActionInfo::name) - known.begin());
  // An unknown name is no fault of the client's: it may have been on its way when the world was replaced.
  if (options_.spectator || index == known.size() || (action.epoch() != 0 && action.epoch() != context.epoch))
    return std::nullopt;
  if (!action_rates_[index].take(arrived)) return std::nullopt;
  const Duration ago =
      std::chrono::milliseconds(action.has_seen_time_ms() ? ahead_by(to_wire_ms(arrived), action.seen_time_ms()) : 0);
  context.host.act({player_, index, Box::around({}, 1e6F).clamp(from_wire(action.aim())),
                    arrived - std::clamp(ago, Duration::zero(), kMaxRewind)});
  return std::nullopt;
}

/// A pong goes back the way that its ping came, so that it tells the client whether that way works.
void Session::answer_ping(const v1::Ping& ping, const Datagram* datagram, Duration held) {
  v1::ServerMessage message;
  message.mutable_pong()->set_stamp(ping.stamp());
  message.mutable_pong()->set_held_us(
      static_cast<std::uint32_t>(std::max(held, Duration::zero()) / std::chrono::microseconds(1)));
  if (datagram == nullptr) return send(message);
  if (udp_ && udp_->is_proven(datagram->address)) udp_->send(message.SerializeAsString(), out_);
}

View Session::view(const EpochContext& context) const {
  const std::vector<Frame::Player>& players = context.history.newest().players;
  const auto found = std::ranges::lower_bound(players, player_, {}, &Frame::Player::id);
  return found != players.end() && found->id == player_ ? View{found->position, context.world.view_radius, player_}
                                                        : camera_;
}

Vec2 Session::prepare_snapshot(const EpochContext& context) {
  frame_view_ = view(context);
  frame_input_sequence_ = input_sequence_;
  return frame_view_.center;
}

void Session::send_snapshot(const EpochContext& context, Time now) {
  const View seen = frame_view_;
  v1::ServerMessage message;
  if (details_encoder_) {
    const bool changed = details_encoder_->write(context.history, seen, now, *message.mutable_details());
    if (changed) send(message);
  }

  v1::Snapshot& snapshot = *message.mutable_snapshot();
  snapshot.set_tick(context.history.newest().tick);
  snapshot.set_frame(static_cast<std::uint32_t>(context.history.number()));
  snapshot.set_epoch(context.epoch);
  snapshot.set_time_ms(to_wire_ms(context.history.newest().due));
  if (context.kinds_added) snapshot.set_kind_count(static_cast<std::uint32_t>(context.world.kinds.size()));
  snapshot.set_input_sequence(frame_input_sequence_);
  to_wire(seen.center, *snapshot.mutable_player_position());
  if (!delta_encoder_) {
    const ReplicationSettings& settings = context.settings;
    write_view(context.history, seen, options_.json ? settings.max_json_agents : settings.max_plain_agents,
               *snapshot.mutable_agents());
    return send(message, SocketMessage::Delivery::kSnapshot);
  }

  thread_local std::vector<std::string> parts;
  snapshot.set_deferred(delta_encoder_->write(context.history, context.shared_deltas, seen, now, parts));
  snapshot.set_last_part(static_cast<std::uint32_t>(parts.size() - 1));
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    snapshot.set_part(part);
    snapshot.set_compact(std::move(parts[part]));
    if (use_udp_ && udp_) {
      const bool sent = udp_->send(message.SerializeAsString(), out_);
      if (sent) continue;
    }
    send(message, part == 0 ? SocketMessage::Delivery::kSnapshot : SocketMessage::Delivery::kSnapshotPart);
  }
}

void Session::send_contact(const v1::Event& event, Time now) {
  v1::ServerMessage message;
  v1::Event& merged = *message.mutable_event();
  merged = event;
  if (held_contact_) merged.mutable_contact()->set_untold(held_contact_->contact().untold() + 1);
  held_contact_.reset();
  if (contact_rate_.take(now)) return send(message);
  held_contact_ = std::move(merged);
}

void Session::send_subscribed_event(const v1::Event& event, Time now) {
  if (!subscription_rate_.take(now)) {
    ++skipped_events_;
    return;
  }
  v1::ServerMessage message;
  *message.mutable_event() = event;
  message.mutable_event()->set_skipped(std::exchange(skipped_events_, 0));
  send(message);
}

void Session::flush(Time now, Outbound& out) {
  if (held_contact_ && contact_rate_.take(now)) {
    v1::ServerMessage message;
    *message.mutable_event() = std::move(*held_contact_);
    held_contact_.reset();
    send(message);
  }
  move_all(out_.messages, out.messages);
  move_all(out_.datagrams, out.datagrams);
}

void Session::send(const v1::ServerMessage& message, SocketMessage::Delivery delivery) {
  out_.messages.push_back({connection_, delivery, message.SerializeAsString()});
}

}  // namespace drover
