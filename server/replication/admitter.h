// Takes a client from its Hello to its Welcome.
#pragma once

#include <deque>
#include <limits>

#include "server/replication/session_table.h"
#include "server/tick/tick_output.h"

namespace drover {

/// A good Hello joins a queue, which moves as fast as `allow` says. A spectator that leaves the queue is welcomed at
/// once. For a player, the world is asked first, and its answer comes in a later TickOutput.
///
/// - Admins, and clients that are resuming a player, do not queue.
/// - Queued clients count towards `max_clients`, which thus bounds the queue.
/// - A subject's older session is ousted only once the newer one is welcomed, so a refusal costs nobody their game.
/// - A client that returns with a dead secret does not oust its subject's other session. Nobody chose that retry.
class Admitter {
 public:
  static constexpr std::size_t kNoLimit = std::numeric_limits<std::size_t>::max();

  /// `on_welcomed` is called straight after each Welcome.
  Admitter(const EpochContext& context, SessionTable& table, Outboxes& out,
           std::function<void(Connection&, Time)> on_welcomed)
      : context_(context), table_(table), out_(out), on_welcomed_(std::move(on_welcomed)) {}

  /// Without an authenticator, everyone may play and nobody is an admin.
  void set_authenticator(Authenticator authenticator) { authenticator_ = std::move(authenticator); }
  /// While there is a reason, clients that would queue are refused.
  void refuse(std::optional<Refusal> why) { refusal_ = std::move(why); }
  /// This many more clients may leave the queue, in place of any earlier allowance.
  void allow(std::size_t clients) { allowance_ = clients; }

  void on_hello(Connection& client, const v1::Hello& hello, Time now);
  void on_joined(const TickOutput::Joined& joined, Time now);
  /// Welcomes spectators to the new world, and asks it for a player for everyone else.
  void on_new_world(std::span<const PlayerClaim> restored_claims, Time now);
  /// The client has shown that it has its Welcome.
  void on_welcome_answered(Connection& client);
  /// Admits from the queue, and refuses those who have waited too long.
  void serve_queue(Time now);

  /// New players since the server started.
  [[nodiscard]] std::uint64_t joins() const { return joins_; }

 private:
  void send_claim_to_world(const Connection& client);
  struct Waiting {
    ConnectionId client = 0;
    Time deadline;
  };

  /// Gives the client the claim that the secret stands for, or else a new one. Closes a connection that still holds it.
  void take_claim(Connection& client, const std::string& secret, Time now);
  [[nodiscard]] bool may_take(const Connection& client, const ResumeClaims::Claim& claim) const;
  [[nodiscard]] bool is_barred_by_fog(const Connection& client) const;
  /// Whether the client's player is gone, and its subject has another since.
  [[nodiscard]] bool is_superseded(const Connection& client, bool resumes) const;
  [[nodiscard]] std::optional<Refusal> check_capacity(const Connection& client) const;
  void join(Connection& client, Time now);
  void welcome(Connection& client, Session::Start start, Time now);
  void oust_others_of_subject(const Connection& client, Time now);

  const EpochContext& context_;
  SessionTable& table_;
  Outboxes& out_;
  std::function<void(Connection&, Time)> on_welcomed_;
  Authenticator authenticator_;
  std::optional<Refusal> refusal_;
  std::size_t allowance_ = kNoLimit;
  std::deque<Waiting> queue_;
  std::uint64_t joins_ = 0;
};

}  // namespace drover
