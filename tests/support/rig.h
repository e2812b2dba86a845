// A server and its clients joined by a seeded fake network, in virtual time.
#pragma once

#include <map>
#include <set>

#include "client/sdk/client_session.h"
#include "client/sdk/impairment.h"
#include "server/game/live_game.h"
#include "server/recording/recording_writer.h"
#include "server/service/pacer.h"

namespace drover {

World world_from(const std::string& toml);
/// With a `script`, the scenario should have `rules = "game.lua"`.
std::unique_ptr<Match> match_from(const std::string& toml, const std::string& script = {});

class Rig;

/// One client, which holds all that it decodes against what the server really had.
class Peer final : public SessionListener {
 public:
  Peer(Rig& rig, ConnectionId id, const SessionOptions& options, const Impairment& impairment,
       const std::string& secret);
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer() override = default;

  [[nodiscard]] const ClientSession::Epoch& epoch() const { return *session.epoch(); }
  [[nodiscard]] std::uint32_t id() const { return epoch().player_id; }
  /// The ids of the agents that it believes to be in view.
  [[nodiscard]] std::multiset<std::uint32_t> believed() const;
  void set_impairment(const Impairment& impairment);

  ConnectionId connection;
  Address address;
  ClientSession session;
  ImpairedPath path;
  bool open = true;
  bool udp_up = true;
  bool udp_down = true;
  std::size_t largest_datagram_down = kMaxDatagramBytes;

  bool checks = true;
  std::uint64_t wrong_states = 0;
  std::vector<Removal> removals;
  std::map<std::uint32_t, int> updates;  ///< How many of each agent.
  v1::Welcome welcome;
  std::vector<v1::Event> events;
  std::vector<v1::Reply> replies;

  void on_welcome(const v1::Welcome& message) override { welcome = message; }
  void on_event(const v1::Event& event) override { events.push_back(event); }
  void on_reply(const v1::Reply& reply) override { replies.push_back(reply); }
  void on_snapshot(const v1::Snapshot& snapshot, const Replica& replica, Time now) override;

 private:
  Rig& rig_;
};

class Rig {
 public:
  struct Options {
    ReplicationSettings settings;
    ReplicationServer::Counters first;
    Time start = Time(std::chrono::hours(1));
    std::uint32_t seed = 1;
    std::string script;
    GameSettings game;
    RecordingOptions recording;
  };

  Rig(const std::string& toml, const Options& options);
  explicit Rig(const std::string& toml) : Rig(toml, {}) {}

  Peer& connect(const SessionOptions& options = {}, const Impairment& impairment = {}, const std::string& secret = {});
  /// The connection ends with no goodbye.
  void cut(Peer& peer);

  /// Takes a command in its JSON form, and ticks until it is answered.
  v1::Reply command(const std::string& json);
  void tick();
  void run(double seconds, const std::function<void()>& before_tick = {});

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] std::uint32_t seed() const { return seed_; }
  [[nodiscard]] LiveGame& game() { return game_; }
  [[nodiscard]] World& world() { return game_.world(); }
  /// What a recent frame held of an agent; all zeros if nothing.
  [[nodiscard]] AgentState truth(std::uint32_t frame, std::uint32_t id) const;

  /// As a server does that has no time to spare.
  bool spreads_snapshots = false;
  /// Delivered to the server at the next tick.
  Inbound extra;
  /// All that the server sent in the last tick, and the datagrams that clients did.
  Outbound sent;
  std::vector<Datagram> overheard;
  /// Real time that the server has spent on its clients, for benchmarks.
  Duration serving_time{};

 private:
  void carry_up(Peer& peer, Inbound& inbound);
  void carry_down(Peer& peer);
  void record_truth();

  Time now_;
  std::uint32_t seed_;
  LiveGame game_;
  Pacer pacer_;
  std::vector<std::unique_ptr<Peer>> peers_;
  std::uint32_t next_frame_;
  std::vector<std::vector<AgentState>> truth_{256};  ///< A ring by frame, each by rising id.
};

}  // namespace drover
