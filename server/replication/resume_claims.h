// Who may take a player back after its connection has ended.
#pragma once

#include <optional>
#include <set>
#include <unordered_map>

#include "common/wire/traffic.h"

namespace drover {

/// A claim on a player belongs to whoever has its secret. It is *held* while a connection has the player, and *away*
/// from when that connection ends until the claim expires.
class ResumeClaims {
 public:
  struct Claim {
    std::uint32_t player = 0;
    std::string subject;
    ConnectionId holder = 0;  ///< 0 while away.
    Time expires = Time::max();
  };

  /// Makes a held claim, and returns its secret.
  std::string issue(std::uint32_t player, const std::string& subject, ConnectionId holder);
  /// The claim, unless it has expired or is another subject's.
  [[nodiscard]] std::optional<Claim> find(const std::string& secret, const std::string& subject, Time now) const;
  /// Hands an away claim to a connection.
  void hold(const std::string& secret, ConnectionId holder);
  /// Makes a held claim away. Returns false if there is no such claim.
  bool release(const std::string& secret, Time expires);
  void erase(const std::string& secret);

  // These three erase away claims, and return the claims' players.
  std::vector<std::uint32_t> take_expired(Time now);
  std::vector<std::uint32_t> take_of_subject(const std::string& subject);
  std::vector<std::uint32_t> take_of_player(std::uint32_t player);

  [[nodiscard]] std::size_t away() const { return away_.size(); }
  [[nodiscard]] bool is_away(const std::string& subject) const;

 private:
  template <typename Test>
  std::vector<std::uint32_t> take_away_if(const Test& test);

  std::unordered_map<std::string, Claim> by_secret_;
  std::set<std::pair<Time, std::string>> away_;  ///< Each away claim's expiry and secret.
};

}  // namespace drover
