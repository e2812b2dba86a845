#include "server/replication/resume_claims.h"

#include <algorithm>

#include "common/wire/datagram.h"

namespace drover {

bool ResumeClaims::note_use(const std::string& secret, ConnectionId connection, Time forget) {
  if (secret.size() != kResumeSecretBytes) return true;
  ConnectionId& last_user = last_users_[secret];
  if (last_user > connection) return false;
  last_user = connection;
  uses_.push_back({forget, secret, connection});
  return true;
}

const ResumeClaims::Claim* ResumeClaims::find(const std::string& secret, const std::string& subject, Time now) const {
  const auto found = by_digest_.find(digest_of_secret(secret));
  if (found == by_digest_.end()) return nullptr;
  const Claim& claim = claims_.at(found->second);
  return now < claim.expires && claim.subject == subject ? &claim : nullptr;
}

void ResumeClaims::set_secret(Id id, std::string& slot, const std::string& secret) {
  set_digest(id, slot, secret.size() == kResumeSecretBytes ? digest_of_secret(secret) : "");
}

void ResumeClaims::set_digest(Id id, std::string& slot, const std::string& digest) {
  by_digest_.erase(slot);
  const bool is_usable = !digest.empty() && by_digest_.emplace(digest, id).second;
  slot = is_usable ? digest : "";
}

void ResumeClaims::restore(const PlayerClaim& saved, Time expires) {
  const Id id = open({}, saved.subject, 0);
  Claim& claim = claims_.at(id);
  claim.player = saved.player;
  if (!saved.digests.empty()) set_digest(id, claim.issued, saved.digests.front());
  if (saved.digests.size() > 1) set_digest(id, claim.presented, saved.digests.back());
  release(id, expires);
}

PlayerClaim ResumeClaims::to_saved(Id id) const {
  const Claim& claim = claims_.at(id);
  PlayerClaim saved{claim.player, claim.subject, {claim.issued, claim.presented}};
  std::erase(saved.digests, "");
  return saved;
}

ResumeClaims::Id ResumeClaims::open(const std::string& presented, const std::string& subject, ConnectionId holder) {
  const Id id = ++last_id_;
  Claim& claim = claims_.emplace(id, Claim{id, subject, holder}).first->second;
  set_secret(id, claim.presented, presented);
  return id;
}

const ResumeClaims::Claim* ResumeClaims::hold(Id id, const std::string& presented, ConnectionId holder) {
  const auto found = claims_.find(id);
  if (found == claims_.end()) return nullptr;
  Claim& claim = found->second;
  away_.erase({claim.expires, id});
  claim.holder = holder;
  claim.expires = Time::max();
  const bool is_restored = !claim.issued.empty() && claim.issued_secret.empty();
  claim.issued_secret = is_restored ? presented : "";
  set_secret(id, claim.issued, {});
  set_secret(id, claim.presented, is_restored ? "" : presented);
  set_secret(id, claim.issued, claim.issued_secret);
  return &claim;
}

std::string ResumeClaims::issue(Id id, std::uint32_t player) {
  Claim& claim = claims_.at(id);
  claim.player = player;
  if (claim.issued_secret.empty()) {
    claim.issued_secret = random_bytes(kResumeSecretBytes);
    set_secret(id, claim.issued, claim.issued_secret);
  }
  return claim.issued_secret;
}

void ResumeClaims::confirm(Id id) { set_secret(id, claims_.at(id).presented, {}); }

bool ResumeClaims::release(Id id, Time expires) {
  const auto found = claims_.find(id);
  if (found == claims_.end() || found->second.player == 0) return false;
  found->second.holder = 0;
  found->second.expires = expires;
  away_.emplace(expires, id);
  return true;
}

void ResumeClaims::erase(Id id) {
  const auto entry = claims_.extract(id);
  if (entry.empty()) return;
  away_.erase({entry.mapped().expires, id});
  by_digest_.erase(entry.mapped().presented);
  by_digest_.erase(entry.mapped().issued);
}

void ResumeClaims::forget_players() {
  while (!away_.empty()) erase(away_.begin()->second);
  for (auto& entry : claims_) entry.second.player = 0;
}

std::vector<std::uint32_t> ResumeClaims::take_expired(Time now) {
  for (; !uses_.empty() && now > uses_.front().forget; uses_.pop_front()) {
    const auto found = last_users_.find(uses_.front().secret);
    if (found != last_users_.end() && found->second == uses_.front().connection) last_users_.erase(found);
  }
  std::vector<std::uint32_t> players;
  while (!away_.empty() && now >= away_.begin()->first) {
    const Id id = away_.begin()->second;
    players.push_back(claims_.at(id).player);
    erase(id);
  }
  return players;
}

template <typename Test>
std::vector<std::uint32_t> ResumeClaims::take_away_if(const Test& test) {
  std::vector<std::uint32_t> players;
  for (auto entry = away_.begin(); entry != away_.end();) {
    const Claim& claim = claims_.at(entry->second);
    ++entry;
    if (!test(claim)) continue;
    players.push_back(claim.player);
    erase(claim.id);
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
  return std::ranges::any_of(away_, [&](const auto& entry) { return claims_.at(entry.second).subject == subject; });
}

}  // namespace drover
