#include "tests/support/rig.h"

#include <google/protobuf/util/json_util.h>
#include <thread>
#include "server/control/capture.h"
#include "server/recording/recorder.h"
#include "server/scenario/scenario.h"

namespace drover {

World world_from(const std::string& toml) { return make_world(parse_scenario("test.toml", toml)); }

std::unique_ptr<Match> match_from(const std::string& toml, const std::string& script) {
  return std::make_unique<Match>(parse_scenario("test.toml", toml, Files::from({{"game.lua", script}})), Execution{});
}

Peer::Peer(Rig& rig, ConnectionId id, const SessionOptions& options, const Impairment& impairment,
           const std::string& secret)
    : connection(id),
      address{{static_cast<std::uint8_t>(id), static_cast<std::uint8_t>(id >> 8U)}},
      session(options, this, rig.now(), secret),
      path(impairment, rig.seed() * 1000 + static_cast<std::uint32_t>(id)),
      rig_(rig) {}

std::multiset<std::uint32_t> Peer::believed() const {
  std::multiset<std::uint32_t> ids;
  for (const Replica::SeatState& known : epoch().replica.seats()) {
    if (known.agent.id != 0) ids.insert(known.agent.id);
  }
  return ids;
}

void Peer::set_impairment(const Impairment& impairment) {
  for (DelayLine* line : {&path.stream_up, &path.stream_down, &path.datagrams_up, &path.datagrams_down})
    line->set(impairment);
}

void Peer::on_snapshot(const v1::Snapshot& snapshot, const Replica& replica, Time /*now*/) {
  if (!checks) return;
  removals.insert(removals.end(), replica.removals().begin(), replica.removals().end());
  for (const SeatUpdate& update : replica.updates()) {
    if (update.agent.id == 0) continue;
    ++updates[update.agent.id];
    const AgentState truth = rig_.truth(snapshot.frame(), update.agent.id);
    AgentState got = update.agent;
    // Plain columns carry the angle, and not which of its two forms it had.
    if (snapshot.has_agents() && dot(got.facing(), truth.facing()) > 0.999F) got.heading = truth.heading;
    wrong_states += got == truth ? 0 : 1;
  }
}

Rig::Rig(const std::string& toml, const Options& options)
    : now_(options.start),
      seed_(options.seed),
      game_(match_from(toml, options.script), options.game, make_recorder(options.recording), options.settings, {},
            options.first),
      pacer_(world().definition().world.tick_rate, world().definition().world.snapshots_per_second(), now_),
      next_frame_(static_cast<std::uint32_t>(options.first.frame)) {}

Peer& Rig::connect(const SessionOptions& options, const Impairment& impairment, const std::string& secret) {
  const ConnectionId id = peers_.size() + 1;
  extra.events.push_back({id, SocketEvent::What::kOpened, "peer", now_});
  return *peers_.emplace_back(std::make_unique<Peer>(*this, id, options, impairment, secret));
}

void Rig::cut(Peer& peer) {
  peer.open = false;
  extra.events.push_back({peer.connection, SocketEvent::What::kClosed, "cut", now_});
}

void Rig::carry_up(Peer& peer, Inbound& inbound) {
  peer.session.update(now_);
  for (Packet& packet : peer.session.take_outgoing()) {
    if (!packet.by_udp || peer.udp_up)
      (packet.by_udp ? peer.path.datagrams_up : peer.path.stream_up).push(std::move(packet.bytes), now_);
  }
  peer.path.stream_up.pop(now_, [&](std::string bytes) {
    inbound.events.push_back({peer.connection, SocketEvent::What::kMessage, std::move(bytes), now_});
  });
  peer.path.datagrams_up.pop(
      now_, [&](std::string bytes) { inbound.datagrams.push_back({peer.address, std::move(bytes), now_}); });
}

void Rig::carry_down(Peer& peer) {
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
  Frame frame;
  capture(world(), {}, frame);
  std::ranges::sort(frame.agents, {}, &AgentState::id);
  truth_[next_frame_++ % truth_.size()] = std::move(frame.agents);
}

AgentState Rig::truth(std::uint32_t frame, std::uint32_t id) const {
  const std::vector<AgentState>& agents = truth_[frame % truth_.size()];
  const auto found = std::ranges::lower_bound(agents, id, {}, &AgentState::id);
  return found != agents.end() && found->id == id ? *found : AgentState{};
}

v1::Reply Rig::command(const std::string& json) {
  v1::Command command;
  if (!google::protobuf::util::JsonStringToMessage(json, &command).ok())
    throw std::invalid_argument("not a command: " + json);
  std::optional<v1::Reply> answer;
  game_.submit(command, [&answer](v1::Reply reply) { answer = std::move(reply); });
  for (game_.poll(now_); !answer; tick()) std::this_thread::yield();  // a load is on another thread
  return *answer;
}

void Rig::tick() {
  now_ = pacer_.due();
  Inbound inbound = std::exchange(extra, {});
  for (const std::unique_ptr<Peer>& peer : peers_) {
    if (peer->open) carry_up(*peer, inbound);
  }
  overheard = inbound.datagrams;
  const auto serving = [this](const auto& work) {
    const Time began = Clock::now();
    work();
    serving_time += Clock::now() - began;
  };
  serving([&] { game_.replication().receive(inbound, now_); });
  game_.replication().take_log_lines();
  game_.poll(now_);
  game_.advance(now_, [ticks = 0]() mutable { return ++ticks < 100; });
  if (pacer_.snapshot_is_due()) {
    serving([&] { game_.publish(now_); });
    record_truth();
  }
  serving([&] { game_.send_snapshots({now_, spreads_snapshots ? pacer_.ticks_to_next_snapshot() : 1}); });
  pacer_.finish_tick(now_);
  serving([&] { sent = game_.replication().take_outbound(now_); });
  for (const std::unique_ptr<Peer>& peer : peers_) {
    if (peer->open) carry_down(*peer);
  }
}

void Rig::run(double seconds, const std::function<void()>& before_tick) {
  for (const Time end = pacer_.due() + from_seconds(seconds); pacer_.due() < end; tick()) {
    if (before_tick) before_tick();
  }
}

}  // namespace drover
