#include "server/replication/admitter.h"

namespace drover {
namespace {

Refusal resumed_elsewhere() { return {v1::GOODBYE_REASON_REPLACED, "another connection has resumed this player"}; }
Refusal barred_by_fog() {
  return {v1::GOODBYE_REASON_UNAUTHORIZED, "this game has fog, so watching it needs a token with the role spectator"};
}
Refusal joined_elsewhere() {
  return {v1::GOODBYE_REASON_REPLACED, "another connection has joined with a token for the same subject"};
}

}  // namespace

void Admitter::on_hello(Connection& client, const v1::Hello& hello, Time now) {
  const bool json = client.terms.json;
  if (const std::optional<Refusal> fault = check_hello(hello, json)) return table_.dismiss(client, *fault, now);
  client.name = hello.name();
  const Admission admission = authenticator_ ? authenticator_(hello) : Admission{};
  if (admission.refusal) return table_.dismiss(client, {v1::GOODBYE_REASON_UNAUTHORIZED, *admission.refusal}, now);

  const v1::Encoding encoding = choose_encoding(hello, json).value_or(v1::ENCODING_PLAIN);
  client.subject = admission.subject;
  client.claims = admission.claims;
  client.may_watch_through_fog = admission.admin || !admission.may_play;
  client.terms = {.encoding = encoding,
                  .spectator = hello.spectator() || !admission.may_play || !context_.has_players,
                  .admin = admission.admin,
                  .json = json,
                  .udp = hello.udp() && context_.settings.udp && encoding == v1::ENCODING_COMPACT,
                  .resumable = hello.resumable(),
                  .names = hello.names(),
                  .obstacle_changes = hello.obstacle_changes()};
  if (is_barred_by_fog(client)) return table_.dismiss(client, barred_by_fog(), now);
  client.is_returning = !hello.resume_secret().empty();
  const std::string& secret = client.is_returning ? hello.resume_secret() : hello.join_key();
  // No earlier connection can still say Hello once its timeout has passed.
  if (!table_.claims().note_use(secret, client.id, now + context_.settings.hello_timeout))
    return table_.dismiss(client, resumed_elsewhere(), now);
  take_claim(client, secret, now);
  const bool resumes = client.player != 0;
  if (is_superseded(client, resumes)) return table_.dismiss(client, joined_elsewhere(), now);
  if (!resumes && !admission.admin && refusal_) return table_.dismiss(client, *refusal_, now);
  if (const std::optional<Refusal> full = resumes ? std::nullopt : check_capacity(client))
    return table_.dismiss(client, *full, now);

  using enum SocketMessage::Delivery;
  out_.to_sockets.messages.push_back({client.id, admission.admin ? kTrust : kAccept});
  if (resumes || admission.admin) return join(client, now);
  table_.set_stage(client, Connection::Stage::kQueued);
  queue_.push_back({client.id, now + context_.settings.max_join_wait});
  serve_queue(now);
}

void Admitter::take_claim(Connection& client, const std::string& secret, Time now) {
  ResumeClaims& claims = table_.claims();
  const ResumeClaims::Claim* claim = claims.find(secret, client.subject, now);
  if (claim != nullptr && !may_take(client, *claim)) {
    client.is_returning = false;  // its secret is good, so no other device has taken over
  } else if (claim != nullptr) {
    const ResumeClaims::Id id = claim->id;
    if (Connection* holder = table_.find(claim->holder)) table_.dismiss(*holder, resumed_elsewhere(), now);
    // A claim with no player has gone with its holder.
    if (const ResumeClaims::Claim* held = claims.hold(id, secret, client.id)) {
      client.claim = id;
      client.player = held->player;
      return;
    }
  }
  if (client.terms.resumable) client.claim = claims.open(secret, client.subject, client.id);
}

bool Admitter::may_take(const Connection& client, const ResumeClaims::Claim& claim) const {
  if (client.terms.spectator && claim.player != 0) return false;
  if (!client.terms.json) return true;
  const Connection* holder = table_.find(claim.holder);
  return (holder != nullptr && holder->terms.json) ||
         table_.counts().on_json + table_.counts().queued_on_json < context_.settings.max_json_clients;
}

bool Admitter::is_barred_by_fog(const Connection& client) const {
  return client.terms.spectator && context_.has_fog() && !client.may_watch_through_fog;
}

bool Admitter::is_superseded(const Connection& client, bool resumes) const {
  if (!client.is_returning || resumes || client.subject.empty()) return false;
  return table_.find_by_subject(client.subject) != nullptr || table_.claims().is_away(client.subject);
}

std::optional<Refusal> Admitter::check_capacity(const Connection& client) const {
  const ReplicationSettings& settings = context_.settings;
  const auto full = [](std::size_t limit, const char* of) {
    return Refusal{v1::GOODBYE_REASON_SERVER_FULL, "the server is at its limit of " + std::to_string(limit) + of};
  };
  if (client.terms.spectator && settings.max_camera_radius == 0)
    return Refusal{v1::GOODBYE_REASON_NOT_OFFERED, "this server admits no spectators"};
  if (client.terms.admin) return std::nullopt;

  // The client may count on the place of its subject's older session, which it is going to replace.
  const Connection* older = table_.find_by_subject(client.subject);
  const SessionTable::Counts& counts = table_.counts();
  const std::size_t present = counts.queued + counts.players + counts.spectators + table_.claims().away();
  if (present >= settings.max_clients) {
    const bool replaces = older != nullptr || (!client.subject.empty() && table_.claims().is_away(client.subject));
    if (!replaces || present > settings.max_clients) return full(settings.max_clients, " clients");
  }
  const std::size_t replaced_json = older != nullptr && older->terms.json ? 1 : 0;
  if (client.terms.json && counts.on_json + counts.queued_on_json - replaced_json >= settings.max_json_clients)
    return full(settings.max_json_clients, " JSON clients");
  return std::nullopt;
}

void Admitter::serve_queue(Time now) {
  while (!queue_.empty()) {
    Connection* client = table_.find(queue_.front().client);
    if (client != nullptr && !refusal_ && allowance_ == 0 && now < queue_.front().deadline) return;
    queue_.pop_front();
    if (client == nullptr) continue;
    if (refusal_) {
      table_.dismiss(*client, *refusal_, now);
    } else if (allowance_ == 0) {
      table_.dismiss(*client, {v1::GOODBYE_REASON_OVERLOADED, "the server is overloaded; try again soon"}, now);
    } else {
      if (allowance_ != kNoLimit) --allowance_;
      join(*client, now);
    }
  }
}

void Admitter::join(Connection& client, Time now) {
  if (!client.session && is_superseded(client, client.player != 0))
    return table_.dismiss(client, joined_elsewhere(), now);
  if (is_barred_by_fog(client)) return table_.dismiss(client, barred_by_fog(), now);
  if (client.terms.spectator) return welcome(client, {}, now);
  table_.set_stage(client, Connection::Stage::kJoining);
  out_.to_world.emplace_back(TickInput::Join{.client = client.id,
                                             .name = client.name,
                                             .resumes = client.player,
                                             .input_sequence = client.session ? client.session->input_sequence() : 0,
                                             .claims = client.claims});
}

void Admitter::on_joined(const TickOutput::Joined& joined, Time now) {
  Connection* client = table_.find(joined.client);
  if (client == nullptr) {
    // A resumed player was kept or removed when its connection closed.
    if (joined.player != 0 && !joined.resumed) table_.remove_players({&joined.player, 1});
    return;
  }
  if (joined.player == 0) {
    const auto reason = joined.is_refused_by_rules ? v1::GOODBYE_REASON_KICKED : v1::GOODBYE_REASON_SERVER_FULL;
    return table_.dismiss(*client, {reason, joined.refusal}, now);
  }
  client->name = joined.name;
  if (!client->session && is_superseded(*client, joined.resumed)) {
    table_.remove_players({&joined.player, 1});
    return table_.dismiss(*client, joined_elsewhere(), now);
  }
  if (!joined.resumed && !client->session) ++joins_;
  welcome(*client, {joined.player, joined.position, joined.resumed}, now);
}

void Admitter::on_welcome_answered(Connection& client) {
  client.has_answered_welcome = true;
  if (client.claim == 0) return;
  table_.claims().confirm(client.claim);
  send_claim_to_world(client);
}

void Admitter::send_claim_to_world(const Connection& client) {
  if (context_.keeps_claims && client.claim != 0 && client.player != 0)
    out_.to_world.emplace_back(table_.claims().to_saved(client.claim));
}

void Admitter::on_new_world(std::span<const PlayerClaim> restored_claims, Time now) {
  table_.forget_players();
  for (const PlayerClaim& claim : restored_claims)
    table_.claims().restore(claim, now + context_.settings.resume_window);
  // A client that is joining already will get its player from the new world.
  table_.for_each([&](Connection& client) {
    if (client.stage == Connection::Stage::kAdmitted) join(client, now);
  });
}

void Admitter::welcome(Connection& client, Session::Start start, Time now) {
  if (!client.session) {
    oust_others_of_subject(client, now);
    const std::string what = start.resumed ? "resumed" : "joined";
    out_.to_log.push_back({client.peer, client.name, start.player, client.terms.admin ? what + " as an admin" : what});
  }
  if (client.terms.resumable) {
    start.resume_secret = table_.claims().issue(client.claim, start.player);
  } else {
    table_.claims().erase(std::exchange(client.claim, 0));
  }
  table_.admit(client, start.player, now).begin(context_, start, now, out_.to_sockets);
  send_claim_to_world(client);
  on_welcomed_(client, now);
}

/// The newer session wins, since the older is most likely a connection that has died unnoticed.
void Admitter::oust_others_of_subject(const Connection& client, Time now) {
  if (client.subject.empty()) return;
  if (Connection* older = table_.find_by_subject(client.subject)) table_.dismiss(*older, joined_elsewhere(), now);
  table_.remove_players(table_.claims().take_of_subject(client.subject));
}

}  // namespace drover
