// All of a server's clients. Bytes and times go in and bytes come out; it has no sockets and no clock.
#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "server/replication/admission.h"
#include "server/replication/session.h"

namespace drover {

struct ReplicationStatus {
  std::size_t players = 0;
  std::size_t spectators = 0;
  std::size_t away = 0;  ///< Players kept for clients that may come back.
  std::size_t on_udp = 0;
  std::size_t on_json = 0;
  // These count from the server's start.
  std::uint64_t joins = 0;  ///< Of players.
  std::uint64_t refused_datagrams = 0;
  CongestionControl::PartCounts parts;                                ///< Of compact snapshots.
  std::array<std::uint64_t, v1::GoodbyeReason_ARRAYSIZE> goodbyes{};  ///< By reason.
};

/// A line for the operator about one client.
struct ClientLogLine {
  std::string peer;
  std::string name;  ///< As the client gave it.
  std::uint32_t player = 0;
  std::string what;
};

/// How much one tick may spend on snapshots. When there are too many for one tick, they are spread over the ticks up to
/// the next frame.
struct SendBudget {
  Time now;
  std::size_t ticks_left = 1;      ///< This tick included. Each writes at least an equal share.
  std::function<bool()> has_time;  ///< If set, more are written while it returns true. Any thread may call it.
};

class ReplicationServer {
 public:
  /// Where the counters that wrap begin. Only tests have reason to choose.
  struct Counters {
    std::uint32_t epoch = 1;
    std::uint64_t frame = 1;
  };

  ReplicationServer(const ReplicationSettings& settings, Host& host, WorldInfo world, Counters first);
  ReplicationServer(const ReplicationSettings& settings, Host& host, WorldInfo world)
      : ReplicationServer(settings, host, std::move(world), {}) {}

  /// Without an authenticator, everyone may play and nobody is an admin.
  void set_authenticator(Authenticator authenticator) { authenticator_ = std::move(authenticator); }
  /// While there is a reason, only admins and players who are resuming get in.
  void refuse_joins(std::optional<Refusal> why) { join_refusal_ = std::move(why); }
  /// For sessions that open from now on.
  void set_public_udp_port(std::uint16_t port) { context_.settings.public_udp_port = port; }
  /// Makes everyone who joins a spectator, as in a replay.
  void admit_only_spectators() { only_spectators_ = true; }

  /// Handles what has arrived, and then whatever has timed out.
  void receive(const Inbound& inbound, Time now);

  /// Makes the frame for the time `due`, unless nobody would see it. Every client is then owed a snapshot of it.
  void publish(const std::function<void(Frame&)>& capture, Time due, const ParallelFor& parallel_for);
  /// Writes snapshots that are owed.
  void send_snapshots(const SendBudget& budget, const ParallelFor& parallel_for);
  /// Sends a contact to the client that plays `player`, if there is one.
  void send_contact(std::uint32_t player, const v1::Event& event, Time now);

  /// Sends a message to one player, or with 0 to everyone.
  void send_message(std::uint32_t player, const v1::Event& event);
  /// Sends any event to the admins who have subscribed.
  void send_to_subscribers(const v1::Event& event, Time now);
  void subscribe(ConnectionId admin, bool to_events);
  [[nodiscard]] bool has_subscribers() const { return !subscribers_.empty(); }
  void reply(ConnectionId admin, v1::Reply reply);
  /// Ends a player's session, and its claim to come back. False if there is no such player.
  bool kick(std::uint32_t player, const std::string& reason, Time now);
  void change_pace(const v1::Pace& pace);
  /// Kinds may change and be added, and each keeps its index.
  void change_kinds(std::vector<KindInfo> kinds, float view_radius);
  /// Tells everyone of the arena's obstacles as they now are.
  void change_obstacles(const Arena& arena);

  /// For when the host has replaced its world: every player joins the new one, and every client is welcomed again.
  void begin_epoch(WorldInfo world, Time now);
  /// Says goodbye to everyone.
  void shut_down(Time now);

  Outbound take_outbound(Time now);
  std::vector<ClientLogLine> take_log_lines() { return std::exchange(log_lines_, {}); }
  [[nodiscard]] ReplicationStatus status() const;
  [[nodiscard]] const History& history() const { return context_.history; }
  /// Makes `publish` capture frames even with no clients, for a recorder.
  void keep_frames(bool always) { keeps_frames_ = always; }

 private:
  struct Client {
    ConnectionId id = 0;
    std::string peer;
    Time connected;
    TokenBucket message_rate;
    bool json = false;
    std::string name;
    std::string subject;
    std::string resume_secret;
    std::optional<Session> session;  ///< From Hello on.
    bool closed = false;             ///< Closed or dismissed, and about to be forgotten.
  };

  /// The right to resume a player, which belongs to whoever has the secret.
  struct Claim {
    std::uint32_t player = 0;
    ConnectionId holder = 0;
    std::string subject;
    Time expires = Time::max();  ///< Time::max() while the holder's connection is open.
  };

  void on_event(const SocketEvent& event, Time now);
  void on_datagram(const Datagram& datagram, Time now);
  void on_message(Client& client, std::string_view bytes, const Datagram* datagram, Time arrived, Time now);
  void on_command(const Client& client, bool is_admin, const v1::Command& command);
  void admit(Client& client, const v1::Hello& hello, Time now);
  [[nodiscard]] std::optional<Refusal> check_capacity(const Session::Options& options) const;
  void open_session(Client& client, const v1::Hello& hello, const Session::Options& options, std::uint32_t player,
                    bool resumed, Time now);
  std::uint32_t resume_player(const std::string& secret, const std::string& subject, Time now);
  void replace_sessions_of(const std::string& subject, Time now);
  /// Removes the players of the claims that pass the test and whose holders have gone. Returns how many.
  std::size_t drop_claims(const std::function<bool(const Claim&)>& test);
  void broadcast(const v1::ServerMessage& message);
  void send_roster_changes();
  void welcome(Client& client, Session& session, std::uint32_t player, bool resumed, Time now);
  void expire(Time now);

  enum class PlayerOnClose : std::uint8_t { kRemove, kKeepForResume };
  void dismiss(Client& client, v1::GoodbyeReason reason, const std::string& detail, Time now);
  void close_client(Client& client, PlayerOnClose on_close, const std::string& why, Time now);

  EpochContext context_;
  Authenticator authenticator_;
  std::optional<Refusal> join_refusal_;
  bool only_spectators_ = false;
  bool keeps_frames_ = false;
  std::optional<v1::Pace> pace_;  ///< Empty for a live game that runs at normal speed.
  v1::Roster roster_changes_;
  std::set<ConnectionId> subscribers_;
  v1::Welcome description_;  ///< The part of a Welcome that is the same for everyone.
  std::map<ConnectionId, Client> clients_;
  std::size_t sessions_ = 0;
  /// The clients that are owed a snapshot of the newest frame, in the order in which they are to get it.
  std::vector<ConnectionId> owed_;
  std::unordered_map<std::uint32_t, Client*> by_player_;
  std::unordered_map<std::uint32_t, Client*> by_udp_channel_;
  std::unordered_map<std::string, Claim> claims_;  ///< By secret.
  std::size_t away_ = 0;
  ReplicationStatus totals_;  ///< Holds only the counts since the start; `status` fills in the rest.
  Outbound out_;
  std::vector<ClientLogLine> log_lines_;
};

}  // namespace drover
