// Who may take a player back after its connection has ended.
#pragma once

#include <deque>
#include <set>
#include <unordered_map>

#include "common/wire/traffic.h"
#include "server/tick/player_claim.h"

namespace drover {

/// A claim on a player belongs to whoever has its secret. It is *held* while a connection has the player, and *away*
/// from when that connection ends until the claim expires.
///
/// Each session is issued a new secret, in a Welcome that may be lost. So the secret that the client presented stays
/// good, beside the new one, until the client has answered the Welcome. A claim is opened at Hello, before there is a
/// player, so that this holds for a first join too.
class ResumeClaims {
 public:
  using Id = std::uint64_t;  ///< 0 is no claim.

  struct Claim {
    Id id = 0;
    std::string subject;
    ConnectionId holder = 0;   ///< 0 while away.
    std::uint32_t player = 0;  ///< 0 for a spectator, and until the world has made the player.
    Time expires = Time::max();
    std::string presented;  ///< The digest of a secret, as is the next.
    std::string issued;
    std::string issued_secret;  ///< Empty in a claim that has been restored.
  };

  /// Notes that a connection has presented a secret, and remembers that until `forget`. Returns false if a later
  /// connection has presented it already: this Hello was then delayed, and its client has given it up.
  bool note_use(const std::string& secret, ConnectionId connection, Time forget);
  /// Null if there is no such claim, or it has expired or is another subject's.
  [[nodiscard]] const Claim* find(const std::string& secret, const std::string& subject, Time now) const;

  /// Makes a held claim.
  Id open(const std::string& presented, const std::string& subject, ConnectionId holder);
  /// Makes an away claim, on a player that has come back from a checkpoint. Its next session keeps the secret, since a
  /// server that is crashing over and over might not get a new one on to the disk.
  void restore(const PlayerClaim& saved, Time expires);
  [[nodiscard]] PlayerClaim to_saved(Id id) const;
  /// Hands an away claim to a connection. Returns null if there is no such claim.
  const Claim* hold(Id id, const std::string& presented, ConnectionId holder);
  /// Names the claim's player, and returns the secret for the holder's Welcome. That is the same in each new world.
  std::string issue(Id id, std::uint32_t player);
  /// The holder has shown that it has the new secret, so the one that it presented is used up.
  void confirm(Id id);
  /// Makes a held claim away. Returns false if there is no such claim, or it has no player.
  bool release(Id id, Time expires);
  void erase(Id id);
  /// A new world has begun. Held claims stay, for the players that their holders will be given.
  void forget_players();

  // These three erase away claims, and return the claims' players.
  std::vector<std::uint32_t> take_expired(Time now);
  std::vector<std::uint32_t> take_of_subject(const std::string& subject);
  std::vector<std::uint32_t> take_of_player(std::uint32_t player);

  [[nodiscard]] std::size_t away() const { return away_.size(); }
  [[nodiscard]] bool is_away(const std::string& subject) const;

 private:
  struct Use {
    Time forget;
    std::string secret;
    ConnectionId connection = 0;
  };

  template <typename Test>
  std::vector<std::uint32_t> take_away_if(const Test& test);
  /// Makes `secret` stand for the claim, in place of what `slot` held.
  void set_secret(Id id, std::string& slot, const std::string& secret);
  void set_digest(Id id, std::string& slot, const std::string& digest);

  Id last_id_ = 0;
  std::unordered_map<Id, Claim> claims_;
  std::unordered_map<std::string, Id> by_digest_;
  std::set<std::pair<Time, Id>> away_;  ///< By expiry.
  std::deque<Use> uses_;                ///< Oldest first.
  std::unordered_map<std::string, ConnectionId> last_users_;
};

}  // namespace drover
