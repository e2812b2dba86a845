// A server and its clients joined by a seeded fake network, in virtual time.
#pragma once

#include <map>
#include <set>

#include "client/sdk/client_session.h"
#include "client/sdk/impairment.h"
#include "server/game/live_game.h"
#include "server/recording/recording_writer.h"
#include "server/service/pacer.h"
#include "tests/support/lockstep.h"

namespace drover {

World world_from(const std::string& toml);
/// With a `script`, the scenario should have `rules = "game.lua"`.
std::unique_ptr<Match> match_from(const std::string& toml, const std::string& script = {},
                                  const Execution& execution = {});
/// Reads a command in its JSON form. Throws std::invalid_argument.
v1::Command command_from(const std::string& json);

class Rig;

/// One client. It compares each agent that it decodes with that agent in the world, as of the same frame.
class Peer final : public SessionListener {
 public:
  Peer(Rig& rig, ConnectionId id, const SessionOptions& options, const Impairment& impairment,
       const std::string& secret);
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer() override = default;

  [[nodiscard]] const ClientSession::Epoch& epoch() const { return *session.epoch(); }
  [[nodiscard]] std::uint32_t id() const { return epoch().player_id; }
  /// The ids in the client's replica. An id that is there twice is a fault.
  [[nodiscard]] std::multiset<std::uint32_t> ids_in_view() const;
  void set_impairment(const Impairment& impairment);

  ConnectionId connection;
  Address address;
  ClientSession session;
  ImpairedPath path;
  bool open = true;
  bool udp_up = true;    ///< Whether datagrams reach the server.
  bool udp_down = true;  ///< Whether datagrams reach the client.
  std::size_t largest_datagram_down = kMaxDatagramBytes;

  std::size_t sent_on_websocket = 0;  ///< Messages.
  bool checks_snapshots = true;
  std::uint64_t wrong_states = 0;  ///< Decoded agents that differ from the world's by more than quantisation allows.
  std::vector<Removal> removals;
  std::map<std::uint32_t, int> updates;                           ///< How many updates have come for each agent, by id.
  std::unordered_map<std::uint32_t, std::uint64_t> last_updates;  ///< The replica's newest frame at each one's last.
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
    std::uint64_t first_frame = 1;
    Time start = Time(std::chrono::hours(1));
    std::uint32_t seed = 1;
    std::string script;
    GameSettings game;
    RecordingOptions recording;
    int threads = 3;  ///< They share the world's step, the capture and the snapshots, as in the real server.
  };

  /// An agent as the world had it, before any quantisation.
  struct TrueAgent {
    Body body;
    KindId kind = 0;
    std::uint8_t jumps = 0;
  };

  Rig(const std::string& toml, const Options& options);
  explicit Rig(const std::string& toml) : Rig(toml, {}) {}

  Peer& connect(const SessionOptions& options = {}, const Impairment& impairment = {}, const std::string& secret = {});
  /// Ends the connection with no goodbye.
  void cut(Peer& peer);

  /// Takes a command in its JSON form, and waits for the reply. Virtual time passes only for a step.
  v1::Reply command(const std::string& json);
  void tick();
  /// Lets a tick's time pass while the server does nothing, as if its process were stopped.
  void skip_tick();
  void run(double seconds, const std::function<void()>& before_tick = {});

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] std::uint32_t seed() const { return seed_; }
  [[nodiscard]] LiveGame& game() { return game_; }
  [[nodiscard]] Lockstep& server() { return server_; }
  [[nodiscard]] ReplicationServer& replication() { return server_.replication; }
  [[nodiscard]] World& world() { return game_.world(); }
  /// The agents, by rising id, when a recent frame was published.
  [[nodiscard]] std::span<const TrueAgent> truth(std::uint32_t time_ms) const;

  /// Lower this for a server that has no time to spare.
  std::size_t snapshots_per_tick = Lockstep::kAllClients;
  /// Delivered to the server at the next tick.
  Inbound injected;
  /// All that the server sent in the last tick.
  Outbound sent;
  /// The datagrams that reached the server in the last tick.
  std::vector<Datagram> client_datagrams;
  /// Real time that the server has spent on its clients, for benchmarks.
  Duration serving_time{};

 private:
  void deliver_to_server(Peer& peer, Inbound& inbound);
  void deliver_to_client(Peer& peer);
  void record_truth();

  Time now_;
  std::uint32_t seed_;
  Execution execution_;
  LiveGame game_;
  Lockstep server_;
  Pacer pacer_;
  std::vector<std::unique_ptr<Peer>> peers_;
  std::deque<std::pair<std::uint32_t, std::vector<TrueAgent>>> truth_;  ///< By time, newest first.
};

}  // namespace drover
