#include "server/replication/session.h"

#include "server/replication/plain_encoder.h"

namespace drover {
namespace {

/// A crowd on top of a player must not bury the connection in events.
constexpr double kEventsPerSecond = 1000;
constexpr double kReportsPerSecond = 5000;
constexpr Duration kLongestRewind = std::chrono::milliseconds(250);
/// States and values may take this share of a client's budget, beside its snapshots.
constexpr double kDetailsShare = 0.25;

template <typename Item>
void move_all(std::vector<Item>& from, std::vector<Item>& to) {
  std::ranges::move(from, std::back_inserter(to));
  from.clear();
}

}  // namespace

Session::Session(ConnectionId connection, const Terms& terms, Time now)
    : connection_(connection),
      terms_(terms),
      event_rate_(kEventsPerSecond, kEventsPerSecond, now),
      report_rate_(kReportsPerSecond, kReportsPerSecond, now) {}

void Session::open_lane(std::uint32_t id, std::uint16_t port) {
  lane_.emplace(offer_.emplace(UdpChannel::make_offer(id, port)));
}

void Session::begin(const EpochContext& context, v1::Welcome welcome, std::uint32_t player, Time now) {
  const WorldInfo& world = context.world;
  player_ = player;
  camera_ = {world.arena.size() / 2, std::min(world.view_radius, context.settings.max_camera_radius)};
  untold_.reset();
  details_.emplace(kDetailsShare * context.settings.client_budget, now);
  action_rates_.clear();
  // The second token forgives two honest actions that the network has bunched together.
  for (const ActionInfo& action : world.actions)
    action_rates_.emplace_back(action.rate, 1 + std::min(action.rate / 4, 1.F), now);
  if (terms_.encoding == v1::ENCODING_COMPACT)
    feed_.emplace(context.settings.client_budget, world.tick_rate, world.snapshot_rate, now);

  welcome.set_player_id(player);
  welcome.set_admin(terms_.admin);
  to_wire(terms_.spectator ? camera_.center : context.host.position_of(player), *welcome.mutable_position());
  if (terms_.spectator) welcome.set_view_radius(context.settings.max_camera_radius);
  welcome.set_encoding(terms_.encoding);
  if (offer_) *welcome.mutable_udp() = *offer_;
  offer_.reset();
  v1::ServerMessage message;
  *message.mutable_welcome() = std::move(welcome);
  send(message);
}

std::optional<std::string_view> Session::receive(const EpochContext& context, const v1::ClientMessage& message,
                                                 const Datagram* datagram, Time arrived, Time now) {
  if (datagram != nullptr && lane_) {
    if (message.has_challenge()) lane_->on_answer(datagram->address, message.challenge().nonce());
    if (!lane_->is_proven(datagram->address)) lane_->challenge(*datagram, out_);
  }
  if (feed_ && message.ack().epoch() == context.epoch) feed_->acknowledge(message.ack(), arrived);
  if (message.has_ping()) answer_ping(message.ping(), datagram, now - arrived);
  if (message.has_use_udp() && datagram == nullptr && feed_ && lane_) {
    use_udp_ = message.use_udp().enabled();
    feed_->congestion().on_new_path();
  }
  if (message.has_action()) return take_action(context, message.action(), arrived);
  return message.has_input() ? take_input(context, message.input()) : std::nullopt;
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
  if (terms_.spectator) {
    camera_.center = Box{{}, context.world.arena.size()}.clamp(position);
    if (input.view_radius() > 0) camera_.radius = std::min(input.view_radius(), context.settings.max_camera_radius);
    return std::nullopt;
  }
  for (int i = earlier.size() - 2 * std::min(unseen - 1, earlier.size() / 2); i < earlier.size(); i += 2) {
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
  if (terms_.spectator || index == known.size() || (action.epoch() != 0 && action.epoch() != context.epoch))
    return std::nullopt;
  if (!action_rates_[index].take(arrived)) return std::nullopt;
  const Duration ago =
      std::chrono::milliseconds(action.has_seen_time_ms() ? ahead_by(to_wire_ms(arrived), action.seen_time_ms()) : 0);
  context.host.act({player_, index, Box::around({}, 1e6F).clamp(from_wire(action.aim())),
                    arrived - std::clamp(ago, Duration::zero(), kLongestRewind)});
  return std::nullopt;
}

/// A pong goes back the way that its ping came, so that it tells the client whether that way works.
void Session::answer_ping(const v1::Ping& ping, const Datagram* datagram, Duration held) {
  v1::ServerMessage message;
  message.mutable_pong()->set_stamp(ping.stamp());
  message.mutable_pong()->set_held_us(
      static_cast<std::uint32_t>(std::max(held, Duration::zero()) / std::chrono::microseconds(1)));
  if (datagram == nullptr) return send(message);
  if (lane_ && lane_->is_proven(datagram->address)) lane_->send(message.SerializeAsString(), out_);
}

View Session::view(const EpochContext& context) const {
  const std::vector<Frame::Player>& players = context.history.newest().players;
  const auto found = std::ranges::lower_bound(players, player_, {}, &Frame::Player::id);
  return found != players.end() && found->id == player_ ? View{found->position, context.world.view_radius, player_}
                                                        : camera_;
}

Vec2 Session::owe_snapshot(const EpochContext& context) {
  framed_view_ = view(context);
  framed_input_sequence_ = input_sequence_;
  return framed_view_.center;
}

void Session::send_snapshot(const EpochContext& context, Time now) {
  const View seen = framed_view_;
  v1::ServerMessage message;
  if (details_ && details_->write(context.history, seen, now, *message.mutable_details())) send(message);

  v1::Snapshot& snapshot = *message.mutable_snapshot();
  snapshot.set_tick(context.history.newest().tick);
  snapshot.set_frame(static_cast<std::uint32_t>(context.history.number()));
  snapshot.set_epoch(context.epoch);
  snapshot.set_time_ms(to_wire_ms(context.history.newest().due));
  if (context.kinds_added) snapshot.set_kind_count(static_cast<std::uint32_t>(context.world.kinds.size()));
  snapshot.set_input_sequence(framed_input_sequence_);
  to_wire(seen.center, *snapshot.mutable_player_position());
  if (!feed_) {
    const ReplicationSettings& settings = context.settings;
    write_view(context.history, seen, terms_.json ? settings.max_json_agents : settings.max_plain_agents,
               *snapshot.mutable_agents());
    return send(message, SocketMessage::Delivery::kSnapshot);
  }

  thread_local std::vector<std::string> parts;
  snapshot.set_deferred(feed_->write(context.history, context.shared_deltas, seen, now, parts));
  snapshot.set_last_part(static_cast<std::uint32_t>(parts.size() - 1));
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    snapshot.set_part(part);
    snapshot.set_compact(std::move(parts[part]));
    if (use_udp_ && lane_ && lane_->send(message.SerializeAsString(), out_)) continue;
    send(message, part == 0 ? SocketMessage::Delivery::kSnapshot : SocketMessage::Delivery::kSnapshotPart);
  }
}

void Session::tell(const v1::Event& event, Time now) {
  v1::ServerMessage message;
  v1::Event& told = *message.mutable_event() = event;
  if (untold_) told.mutable_contact()->set_untold(untold_->contact().untold() + 1);
  untold_.reset();
  if (event_rate_.take(now)) return send(message);
  untold_ = std::move(told);
}

void Session::report(const v1::Event& event, Time now) {
  if (!report_rate_.take(now)) {
    ++unreported_;
    return;
  }
  v1::ServerMessage message;
  *message.mutable_event() = event;
  message.mutable_event()->set_skipped(std::exchange(unreported_, 0));
  send(message);
}

void Session::flush(Time now, Outbound& out) {
  if (untold_ && event_rate_.take(now)) {
    v1::ServerMessage message;
    *message.mutable_event() = std::move(*untold_);
    untold_.reset();
    send(message);
  }
  move_all(out_.messages, out.messages);
  move_all(out_.datagrams, out.datagrams);
}

void Session::send(const v1::ServerMessage& message, SocketMessage::Delivery delivery) {
  out_.messages.push_back({connection_, delivery, message.SerializeAsString()});
}

}  // namespace drover
