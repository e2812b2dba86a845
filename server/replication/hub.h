// All of a server's clients. Bytes and times go in and bytes come out; it has no sockets and no clock.
#pragma once

#include <map>
#include <unordered_map>
#include <utility>

#include "server/replication/session.h"

namespace drover {

struct HubStatus {
  std::size_t players = 0;
  std::size_t spectators = 0;
  std::size_t away = 0;  ///< Players kept for clients that may come back.
  std::size_t on_udp = 0;
  std::uint64_t refused_datagrams = 0;
};

/// A line for the operator about one client.
struct HubNote {
  std::string peer;
  std::string name;  ///< As the client gave it.
  std::uint32_t player = 0;
  std::string what;
};

class Hub {
 public:
  /// Where the counters that wrap begin. Only tests have reason to choose.
  struct Counters {
    std::uint32_t epoch = 1;
    std::uint64_t frame = 1;
  };

  Hub(const ReplicationSettings& settings, Host& host, WorldInfo world, Counters first);
  Hub(const ReplicationSettings& settings, Host& host, WorldInfo world) : Hub(settings, host, std::move(world), {}) {}

  /// Handles what has arrived, and then whatever has timed out.
  void receive(const Inbound& inbound, Time now);

  /// Makes the frame that was `due`, by `capture` if anyone is watching, and writes every client's snapshot.
  void publish(const std::function<void(Frame&)>& capture, Time due, Time now, const ParallelFor& parallel_for);
  /// Sends an event to the client that plays `player`, if there is one.
  void tell(std::uint32_t player, const v1::Event& event, Time now);

  /// Tells everyone of the arena's obstacles as they now are.
  void change_obstacles(const Arena& arena);

  /// For when the host has replaced its world: every player joins the new one, and every client is welcomed again.
  void begin_epoch(WorldInfo world, Time now);
  /// Says goodbye to everyone.
  void shut_down(Time now);

  Outbound take_outbound(Time now);
  std::vector<HubNote> take_notes() { return std::exchange(notes_, {}); }
  [[nodiscard]] HubStatus status() const;

 private:
  struct Client {
    ConnectionId id = 0;
    std::string peer;
    Time connected;
    TokenBucket message_rate;
    std::string name;
    std::string resume_secret;
    std::optional<Session> session;  ///< From Hello on.
    bool finished = false;           ///< Closed or dismissed, and about to be forgotten.
  };

  /// A player that its secret can claim.
  struct Claim {
    std::uint32_t player = 0;
    ConnectionId holder = 0;
    Time expires = Time::max();  ///< Set when the holder has gone.
  };

  void on_event(const SocketEvent& event, Time now);
  void on_datagram(const Datagram& datagram, Time now);
  void on_message(Client& client, std::string_view bytes, const Datagram* datagram, Time arrived, Time now);
  void admit(Client& client, const v1::Hello& hello, Time now);
  std::uint32_t reclaim(const std::string& secret, Time now);
  void welcome(Client& client, Session& session, std::uint32_t player, bool resumed, Time now);
  void expire(Time now);

  enum class Player : std::uint8_t { kLeaves, kWaits };
  void dismiss(Client& client, v1::GoodbyeReason reason, const std::string& detail, Time now);
  void finish(Client& client, Player fate, const std::string& why, Time now);

  Stage stage_;
  v1::Welcome description_;  ///< The part of a Welcome that is the same for everyone.
  std::map<ConnectionId, Client> clients_;
  std::size_t sessions_ = 0;
  std::unordered_map<std::uint32_t, Client*> by_player_;
  std::unordered_map<std::uint32_t, Client*> by_lane_;
  std::unordered_map<std::string, Claim> claims_;  ///< By secret.
  std::size_t away_ = 0;
  std::uint64_t refused_datagrams_ = 0;
  Outbound out_;
  std::vector<HubNote> notes_;
};

}  // namespace drover
