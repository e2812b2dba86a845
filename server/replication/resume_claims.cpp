#include "server/replication/resume_claims.h"

#include <algorithm>

#include "common/wire/datagram.h"

namespace drover {

std::string ResumeClaims::issue(std::uint32_t player, const std::string& subject, ConnectionId holder) {
  constexpr std::size_t kSecretBytes = 16;
  std::string secret = random_bytes(kSecretBytes);
  by_secret_[secret] = {player, subject, holder};
  return secret;
}

std::optional<ResumeClaims::Claim> ResumeClaims::find(const std::string& secret, const std::string& subject,
                                                      Time now) const {
  const auto found = by_secret_.find(secret);
  if (found == by_secret_.end() || now >= found->second.expires || found->second.subject != subject)
    return std::nullopt;
  return found->second;
}

void ResumeClaims::hold(const std::string& secret, ConnectionId holder) {
  Claim& claim = by_secret_.at(secret);
  away_.erase({claim.expires, secret});
  claim.holder = holder;
  claim.expires = Time::max();
}

bool ResumeClaims::release(const std::string& secret, Time expires) {
  const auto found = by_secret_.find(secret);
  if (found == by_secret_.end()) return false;
  found->second.holder = 0;
  found->second.expires = expires;
  away_.emplace(expires, secret);
  return true;
}

void ResumeClaims::erase(const std::string& secret) {
  const auto found = by_secret_.find(secret);
  if (found == by_secret_.end()) return;
  away_.erase({found->second.expires, secret});
  by_secret_.erase(found);
}

std::vector<std::uint32_t> ResumeClaims::take_expired(Time now) {
  std::vector<std::uint32_t> players;
  while (!away_.empty() && now >= away_.begin()->first) {
    players.push_back(by_secret_.extract(away_.begin()->second).mapped().player);
    away_.erase(away_.begin());
  }
  return players;
}

template <typename Test>
std::vector<std::uint32_t> ResumeClaims::take_away_if(const Test& test) {
  std::vector<std::uint32_t> players;
  for (auto entry = away_.begin(); entry != away_.end();) {
    if (test(by_secret_.at(entry->second))) {
      players.push_back(by_secret_.extract(entry->second).mapped().player);
      entry = away_.erase(entry);
    } else {
      ++entry;
    }
  }
  return players;
}

std::vector<std::uint32_t> ResumeClaims::take_of_subject(const std::string& subject) {
  return take_away_if([&](const Claim& claim) { return claim.subject == subject; });
}

std::vector<std::uint32_t> ResumeClaims::take_of_player(std::uint32_t player) {
  return take_away_if([player](const Claim& claim) { return claim.player == player; });
}

bool ResumeClaims::is_away(const std::string& subject) const {
  return std::ranges::any_of(away_, [&](const auto& entry) { return by_secret_.at(entry.second).subject == subject; });
}

}  // namespace drover
