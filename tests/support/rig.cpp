#include "tests/support/rig.h"

#include <google/protobuf/util/json_util.h>

#include <numbers>
#include <thread>

#include "common/jobs/thread_pool.h"
#include "server/recording/recorder.h"
#include "server/scenario/scenario.h"

namespace drover {
namespace {

Execution execution_on(int threads) {
  static const std::atomic<bool> kNeverStop = false;
  return {.parallel_for = threads > 1 ? make_parallel_for(threads, kNeverStop) : ParallelFor()};
}

// The steps and bounds below are those of docs/protocol.md, written out so that they owe nothing to the encoder.

bool is_nearest_step(std::int32_t steps, float exact, double steps_per_unit) {
  return std::abs(steps - exact * steps_per_unit) <= 0.500001;
}

bool has_true_heading(const AgentState& decoded, Vec2 exact, bool is_plain) {
  constexpr double kDegree = std::numbers::pi / 180;
  constexpr double kStep = 360. / 128 * kDegree;
  constexpr double kAlongVelocityBound = 3 * kDegree;
  const bool is_along_velocity = decoded.heading == 128;
  const double angle = is_along_velocity ? std::atan2(decoded.vy, decoded.vx) : decoded.heading * kStep;
  const double error = std::abs(std::remainder(angle - std::atan2(exact.y, exact.x), 360 * kDegree));
  // A plain snapshot carries the angle and not its form, so the client rounds the heading a second time.
  if (is_plain) return error <= kAlongVelocityBound + kStep / 2;
  return error <= (is_along_velocity ? kAlongVelocityBound : kStep / 2 + 0.01 * kDegree);
}

bool is_true_to(const AgentState& decoded, const Rig::TrueAgent& truth, bool is_plain) {
  const Body& body = truth.body;
  return decoded.kind == truth.kind && decoded.jumps == truth.jumps % 4 &&
         is_nearest_step(decoded.x, body.position.x, 64) && is_nearest_step(decoded.y, body.position.y, 64) &&
         is_nearest_step(decoded.vx, body.velocity.x, 8) && is_nearest_step(decoded.vy, body.velocity.y, 8) &&
         has_true_heading(decoded, body.heading, is_plain);
}

}  // namespace

World world_from(const std::string& toml) { return make_world(parse_scenario("test.toml", toml)); }

std::unique_ptr<Match> match_from(const std::string& toml, const std::string& script, const Execution& execution) {
  return std::make_unique<Match>(parse_scenario("test.toml", toml, Files::from({{"game.lua", script}})), execution);
}

v1::Command command_from(const std::string& json) {
  v1::Command command;
  if (!google::protobuf::util::JsonStringToMessage(json, &command).ok())
    throw std::invalid_argument("not a command: " + json);
  return command;
}

Peer::Peer(Rig& rig, ConnectionId id, const SessionOptions& options, const Impairment& impairment,
           const std::string& secret)
    : connection(id),
      address{{static_cast<std::uint8_t>(id), static_cast<std::uint8_t>(id >> 8U)}},
      session(options, this, rig.now(), {secret}),
      path(impairment, rig.seed() * 1000 + static_cast<std::uint32_t>(id)),
      rig_(rig) {}

std::multiset<std::uint32_t> Peer::ids_in_view() const {
  std::multiset<std::uint32_t> ids;
  epoch().replica.for_each_agent([&](const AgentState& agent) { ids.insert(agent.id); });
  return ids;
}

void Peer::set_impairment(const Impairment& impairment) {
  for (DelayLine* line : {&path.stream_up, &path.stream_down, &path.datagrams_up, &path.datagrams_down})
    line->set(impairment);
}

void Peer::on_snapshot(const v1::Snapshot& snapshot, const Replica& replica, Time /*now*/) {
  if (!checks_snapshots) return;
  removals.insert(removals.end(), replica.removals().begin(), replica.removals().end());
  const std::span<const Rig::TrueAgent> agents = rig_.truth(snapshot.time_ms());
  for (const AgentState& update : replica.updates()) {
    if (update.id == 0) continue;
    ++updates[update.id];
    last_updates[update.id] = replica.newest_frame();
    const auto truth =
        std::ranges::lower_bound(agents, update.id, {}, [](const Rig::TrueAgent& agent) { return agent.body.id; });
    const bool exists = truth != agents.end() && truth->body.id == update.id;
    if (!exists || !is_true_to(update, *truth, snapshot.has_agents())) ++wrong_states;
  }
}

Rig::Rig(const std::string& toml, const Options& options)
    : now_(options.start),
      seed_(options.seed),
      execution_(execution_on(options.threads)),
      game_(match_from(toml, options.script, execution_), options.game, make_recorder(options.recording), execution_),
      server_(game_, options.settings, options.first_frame),
      pacer_(world().definition().world.tick_rate, world().definition().world.snapshots_per_second(), now_) {}

Peer& Rig::connect(const SessionOptions& options, const Impairment& impairment, const std::string& secret) {
  const ConnectionId id = peers_.size() + 1;
  injected.events.push_back({id, SocketEvent::What::kOpened, "peer", now_});
  return *peers_.emplace_back(std::make_unique<Peer>(*this, id, options, impairment, secret));
}

void Rig::cut(Peer& peer) {
  peer.open = false;
  injected.events.push_back({peer.connection, SocketEvent::What::kClosed, "cut", now_});
}

void Rig::deliver_to_server(Peer& peer, Inbound& inbound) {
  peer.session.update(now_);
  for (Packet& packet : peer.session.take_outgoing()) {
    if (!packet.by_udp) ++peer.sent_on_websocket;
    if (!packet.by_udp || peer.udp_up)
      (packet.by_udp ? peer.path.datagrams_up : peer.path.stream_up).push(std::move(packet.bytes), now_);
  }
  peer.path.stream_up.pop(now_, [&](std::string bytes) {
    inbound.events.push_back({peer.connection, SocketEvent::What::kMessage, std::move(bytes), now_});
  });
  peer.path.datagrams_up.pop(
      now_, [&](std::string bytes) { inbound.datagrams.push_back({peer.address, std::move(bytes), now_}); });
}

void Rig::deliver_to_client(Peer& peer) {
  for (const SocketMessage& message : sent.messages) {
    if (message.connection == peer.connection) peer.path.stream_down.push(message.bytes, now_);
  }
  for (const Datagram& datagram : sent.datagrams) {
    if (datagram.address == peer.address && peer.udp_down && datagram.bytes.size() <= peer.largest_datagram_down) {
      peer.path.datagrams_down.push(datagram.bytes, now_);
    }
  }
  peer.path.stream_down.pop(now_, [&](const std::string& bytes) { peer.session.on_message(bytes, now_); });
  peer.path.datagrams_down.pop(now_, [&](const std::string& bytes) { peer.session.on_datagram(bytes, now_); });
}

void Rig::record_truth() {
  constexpr std::size_t kFramesRemembered = 256;
  if (truth_.size() == kFramesRemembered) truth_.pop_back();
  std::vector<TrueAgent>& agents = truth_.emplace_front(to_wire_ms(now_), std::vector<TrueAgent>()).second;
  agents.reserve(world().agent_count());
  world().for_each_agent([&](const AgentInfo& agent) { agents.push_back({agent.body, agent.kind, agent.jumps}); });
}

std::span<const Rig::TrueAgent> Rig::truth(std::uint32_t time_ms) const {
  for (const auto& [time, agents] : truth_) {
    if (time == time_ms) return agents;
  }
  return {};
}

v1::Reply Rig::command(const std::string& json) {
  const v1::Command command = command_from(json);
  std::optional<v1::Reply> answer;
  server_.submit(command, [&answer](const v1::Reply& reply) { answer = reply; });
  server_.poll(now_);
  while (!answer) {
    if (command.has_step()) {
      tick();
    } else {
      // A load runs on another thread. Ticking meanwhile would make the test depend on how long the load takes.
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      server_.poll(now_);
    }
  }
  return *answer;
}

void Rig::tick() {
  now_ = pacer_.due();
  Inbound inbound = std::exchange(injected, {});
  for (const std::unique_ptr<Peer>& peer : peers_) {
    if (peer->open) deliver_to_server(*peer, inbound);
  }
  client_datagrams = inbound.datagrams;
  const auto serving = [this](const auto& work) {
    const Time began = Clock::now();
    work();
    serving_time += Clock::now() - began;
  };
  serving([&] { replication().receive(inbound, now_); });
  replication().take_log_lines();
  server_.poll(now_);
  game_.advance(now_, [ticks = 0]() mutable { return ++ticks < 100; });
  if (pacer_.snapshot_is_due()) {
    serving([&] { game_.publish(now_); });
    record_truth();
  }
  server_.exchange(now_);
  serving([&] { replication().send_snapshots(snapshots_per_tick, now_, execution_.parallel_for); });
  pacer_.finish_tick(now_);
  serving([&] { sent = server_.take_outbound(now_); });
  serving_time += std::exchange(server_.applying_time, {});
  for (const std::unique_ptr<Peer>& peer : peers_) {
    if (peer->open) deliver_to_client(*peer);
  }
}

void Rig::skip_tick() {
  now_ = pacer_.due();
  pacer_.finish_tick(now_);
  sent = {};
}

void Rig::run(double seconds, const std::function<void()>& before_tick) {
  for (const Time end = pacer_.due() + from_seconds(seconds); pacer_.due() < end; tick()) {
    if (before_tick) before_tick();
  }
}

}  // namespace drover
