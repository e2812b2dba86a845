#include "client/bots/bot.h"

#include "common/geometry/trigonometry.h"

namespace drover {
namespace {

constexpr Duration kDecisionInterval = std::chrono::milliseconds(250);
constexpr Duration kMaxIdleTime = std::chrono::milliseconds(50);
constexpr float kFleeRadius = 15;
/// A fighter backs away from NPCs that are nearer than this.
constexpr float kGuardRadius = 8;

/// The unit vector away from the NPCs within `radius`. Nearer NPCs weigh more.
Vec2 away_from_npcs(const Replica& replica, Vec2 position, float radius) {
  Vec2 away;
  for (const Replica::SeatState& known : replica.seats()) {
    const Vec2 offset = position - known.agent.position();
    if (known.agent.kind != 0 && length_squared(offset) < square(radius))
      away += offset / (length_squared(offset) + 0.1F);
  }
  return normalize(away);
}

/// Where the nearest NPC is drawn, which is where a person would aim.
std::optional<Vec2> nearest_npc(const ClientSession& session, Time now) {
  thread_local std::vector<AgentView> agents;
  session.agents_to_draw(now, agents);
  std::erase_if(agents, [](const AgentView& agent) { return agent.kind == 0; });
  const Vec2 own = session.epoch()->prediction.position();
  const auto nearest = std::ranges::min_element(
      agents, {}, [own](const AgentView& agent) { return length_squared(agent.position - own); });
  return nearest != agents.end() ? std::optional(nearest->position) : std::nullopt;
}

}  // namespace

Bot::Bot(Network& network, ClientOptions options, Pattern pattern, LoadTestResults& results)
    : network_(network),
      options_(std::move(options)),
      pattern_(pattern),
      results_(results),
      random_(options_.seed * 2654435761U) {
  course_ = std::uniform_real_distribution(0.F, kFullTurn)(random_);
}

void Bot::join(Time now) {
  leave(now);
  client_ = std::make_unique<Client>(network_, options_, static_cast<SessionListener*>(this));
}

void Bot::leave(Time now) {
  if (welcomed_) {
    results_.add(client_->session()->counters());
    results_.bot_seconds += std::max(to_seconds(now - *welcomed_), 0.);
    results_.sessions_on_udp += client_->session()->uses_udp() ? 1 : 0;
  }
  client_.reset();
  welcomed_.reset();
  last_snapshot_.reset();
}

Time Bot::update(Time now) {
  if (!client_) return now;
  if (is_playing() && now >= next_decision_) {
    next_decision_ = now + kDecisionInterval;
    steer(*client_->session());
  }
  if (is_playing() && pattern_ == Pattern::kFight && now >= next_action_) fight(*client_->session(), now);
  client_->update(now);
  // Only a bot on an unimpaired network may idle, since a delayed packet can fall due at any moment.
  if (is_playing() && options_.impairment == Impairment{} && pattern_ != Pattern::kFight)
    return std::min(client_->session()->next_input(), now + kMaxIdleTime);
  if (client_->state() != Client::State::kClosed) return now;
  results_.dropped += welcomed_ ? 1 : 0;
  note_error((welcomed_ ? "dropped: " : "could not join: ") + client_->problem());
  leave(now);
  return now;
}

void Bot::steer(ClientSession& session) {
  const ClientSession::Epoch& epoch = *session.epoch();
  const Arena& arena = epoch.world.arena;
  const Vec2 position = epoch.prediction.position();
  if (pattern_ == Pattern::kStill) return;
  if (pattern_ == Pattern::kGather) return session.move_to(arena.size() / 2);

  const float flee_radius = pattern_ == Pattern::kFight ? kGuardRadius : kFleeRadius;
  const Vec2 away = pattern_ == Pattern::kWander ? Vec2{} : away_from_npcs(epoch.replica, position, flee_radius);
  course_ = away != Vec2{} ? angle_of(away) : course_ + std::uniform_real_distribution(-0.4F, 0.4F)(random_);
  const KindInfo& player = epoch.world.player();
  for (int tries = 0;
       tries < 8 && !arena.is_open(position, position + direction_of(course_) * player.max_speed / 2, player.radius);
       ++tries) {
    course_ = std::uniform_real_distribution(0.F, kFullTurn)(random_);
  }
  session.move_at(direction_of(course_) * player.max_speed);
}

void Bot::fight(ClientSession& session, Time now) {
  constexpr double kMaxActionsPerSecond = 20;
  const std::vector<ActionInfo>& actions = session.epoch()->world.actions;
  const std::optional<Vec2> aim = actions.empty() ? std::nullopt : nearest_npc(session, now);
  next_action_ = now + kDecisionInterval;
  if (!aim) return;
  session.act(actions.front().name, *aim, now);
  ++results_.actions;
  next_action_ = now + from_seconds(1 / std::clamp<double>(actions.front().rate, 0.001, kMaxActionsPerSecond));
}

void Bot::on_welcome(const v1::Welcome& /*welcome*/) {
  if (welcomed_) return;
  welcomed_ = Clock::now();
  ++results_.sessions;
  if (!ever_connected_) ++results_.connected;
  ever_connected_ = true;
}

void Bot::on_snapshot(const v1::Snapshot& snapshot, const Replica& replica, Time now) {
  if (replica.began_frame()) {
    if (last_snapshot_) results_.snapshot_gap.add(now - *last_snapshot_);
    last_snapshot_ = now;
  }
  const ClientSession::Epoch& epoch = *client_->session()->epoch();
  const Vec2 own = from_wire(snapshot.player_position());
  const Box world = Box{{}, epoch.world.arena.size()}.grown(0.1F);
  const auto impossible = [&](const SeatUpdate& update) {
    const Vec2 position = update.agent.position();
    const float reach = update.agent.id == epoch.player_id ? 0.1F : epoch.world.view_radius * 1.1F;
    return update.agent.id != 0 && (!world.contains(position) || length_squared(position - own) > square(reach));
  };
  if (std::ranges::any_of(replica.updates(), impossible)) {
    ++results_.counters.decode_errors;
    note_error("a snapshot put an agent outside the world or the view");
  }
}

void Bot::note_error(const std::string& cause) {
  constexpr std::size_t kMaxCauses = 32;
  const bool has_room = results_.errors.size() < kMaxCauses || results_.errors.contains(cause);
  ++results_.errors[has_room ? cause : "other causes"];
}

}  // namespace drover
