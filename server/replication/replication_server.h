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
  Congestion::Fates parts;                                            ///< Of compact snapshots.
  std::array<std::uint64_t, v1::GoodbyeReason_ARRAYSIZE> goodbyes{};  ///< By reason.
};

/// A line for the operator about one client.
struct ClientLogLine {
  std::string peer;
  std::string name;  ///< As the client gave it.
  std::uint32_t player = 0;
  std::string what;
};

/// One turn at writing snapshots. When there are too many for one tick, they are spread over those up to the next
/// frame.
struct SendBudget {
  Time now;
  std::size_t turns_left = 1;      ///< This one included. It writes at least its share.
  std::function<bool()> has_time;  ///< If set, it writes more while this says so. Any thread may ask.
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

  /// Without one, everyone may play and nobody is an admin.
  void set_authenticator(Authenticator authenticator) { authenticator_ = std::move(authenticator); }
  /// While there is a reason, only admins and players who are resuming get in.
  void refuse_joins(std::optional<Refusal> why) { closed_ = std::move(why); }
  /// For sessions that open from now on.
  void set_public_udp_port(std::uint16_t port) { context_.settings.public_udp_port = port; }
  /// Makes everyone who joins a spectator, as in a replay.
  void admit_only_spectators() { only_spectators_ = true; }

  /// Handles what has arrived, and then whatever has timed out.
  void receive(const Inbound& inbound, Time now);

  /// Makes the frame that was `due`, by `capture` if anyone is watching. Every client is then owed a snapshot of it.
  void publish(const std::function<void(Frame&)>& capture, Time due, const ParallelFor& parallel_for);
  /// Writes snapshots that are owed.
  void send_snapshots(const SendBudget& budget, const ParallelFor& parallel_for);
  /// Sends a catch to the client that plays `player`, if there is one.
  void tell(std::uint32_t player, const v1::Event& event, Time now);

  /// Sends a message to one player, or with 0 to everyone.
  void say(std::uint32_t player, const v1::Event& event);
  /// Sends any event to the admins who have subscribed.
  void report(const v1::Event& event, Time now);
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
  std::vector<ClientLogLine> take_log_lines() { return std::exchange(notes_, {}); }
  [[nodiscard]] ReplicationStatus status() const;
  [[nodiscard]] const History& history() const { return context_.history; }
  /// Has frames made even when nobody is watching, for a recorder.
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
    bool finished = false;           ///< Closed or dismissed, and about to be forgotten.
  };

  /// A player that its secret can claim.
  struct Claim {
    std::uint32_t player = 0;
    ConnectionId holder = 0;
    std::string subject;
    Time expires = Time::max();  ///< Set when the holder has gone.
  };

  void on_event(const SocketEvent& event, Time now);
  void on_datagram(const Datagram& datagram, Time now);
  void on_message(Client& client, std::string_view bytes, const Datagram* datagram, Time arrived, Time now);
  void admit(Client& client, const v1::Hello& hello, Time now);
  [[nodiscard]] std::optional<Refusal> find_no_room(const Session::Terms& terms) const;
  void open_session(Client& client, const v1::Hello& hello, const Session::Terms& terms, std::uint32_t player,
                    bool resumed, Time now);
  std::uint32_t reclaim(const std::string& secret, const std::string& subject, Time now);
  void oust(const std::string& subject, Time now);
  /// Removes the players of the unheld claims that pass the test, and returns how many.
  std::size_t drop_claims(const std::function<bool(const Claim&)>& test);
  void broadcast(const v1::ServerMessage& message);
  void announce_names();
  void welcome(Client& client, Session& session, std::uint32_t player, bool resumed, Time now);
  void expire(Time now);

  enum class Player : std::uint8_t { kLeaves, kWaits };
  void dismiss(Client& client, v1::GoodbyeReason reason, const std::string& detail, Time now);
  void finish(Client& client, Player fate, const std::string& why, Time now);

  EpochContext context_;
  Authenticator authenticator_;
  std::optional<Refusal> closed_;
  bool only_spectators_ = false;
  bool keeps_frames_ = false;
  std::optional<v1::Pace> pace_;  ///< Unless it is the usual.
  v1::Roster roster_changes_;
  std::set<ConnectionId> subscribers_;
  v1::Welcome description_;  ///< The part of a Welcome that is the same for everyone.
  std::map<ConnectionId, Client> clients_;
  std::size_t sessions_ = 0;
  std::vector<ConnectionId> owed_;  ///< A snapshot of the newest frame, in the order in which they are to get it.
  std::unordered_map<std::uint32_t, Client*> by_player_;
  std::unordered_map<std::uint32_t, Client*> by_lane_;
  std::unordered_map<std::string, Claim> claims_;  ///< By secret.
  std::size_t away_ = 0;
  ReplicationStatus totals_;  ///< Only its counters are kept up.
  Outbound out_;
  std::vector<ClientLogLine> notes_;
};

}  // namespace drover
