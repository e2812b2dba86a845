#include "server/cli/stand_ins.h"

#include "common/data/json_text.h"
#include "common/geometry/trigonometry.h"
#include "server/sim/core/random.h"

namespace drover {
namespace {

constexpr float kAimingRange = 30;

/// What the page would send with the action. `round` counts the player's uses of it.
std::string sample_data(const World& world, AgentId player, const ActionDefinition& action, std::uint64_t round) {
  constexpr std::size_t kMaxUnits = 100;
  Data data;
  switch (action.takes) {
    case ActionDefinition::Takes::kAim: return {};
    case ActionDefinition::Takes::kChoice: data.add("choice", {action.choices[round % action.choices.size()]}); break;
    case ActionDefinition::Takes::kText: data.add("text", {std::string("Hello")}); break;
    case ActionDefinition::Takes::kSelection: {
      Data::List units;
      const Box everywhere{{}, world.arena().size()};
      for (const QueryHit& unit : find_within(world.spatial_query(), everywhere, {}, kUnlimited, {.owner = player})) {
        if (units.size() < kMaxUnits) units.emplace_back(std::int64_t{unit.id});
      }
      data.add("units", {std::move(units)});
    }
  }
  return to_json(data, action.name);
}

}  // namespace

std::optional<std::string> StandIns::join() {
  const std::string name = "stand-in " + std::to_string(++joins_);
  if (std::optional<std::string> refusal = match_.admit(name)) return refusal;
  const Outcome outcome = match_.join(name);
  if (!outcome.refusal) players_.push_back({outcome.agent, static_cast<float>(joins_)});
  match_.poll();
  return outcome.refusal;
}

void StandIns::play() {
  const World& world = match_.world();
  const auto tick_rate = static_cast<float>(world.definition().world.tick_rate);
  for (Player& player : players_) {
    const std::optional<Body> body = world.find(player.id);
    if (!body) continue;
    wander(player, body->position);
    // A handler may edit the definition, so each action is copied.
    for (std::size_t i = 0; i < world.definition().actions.size(); ++i) {
      const auto period = static_cast<std::uint64_t>(tick_rate / std::min(world.definition().actions[i].rate, 1.F));
      const std::uint64_t time = world.tick() + player.id + i;
      if (time % period == 0) act(player.id, ActionDefinition(world.definition().actions[i]), time / period);
    }
  }
}

void StandIns::wander(Player& player, Vec2 position) {
  constexpr float kTurnRate = 8;  // rad/s at most
  World& world = match_.world();
  const PlayerSettings& settings = world.definition().player;
  const float tick_s = 1 / static_cast<float>(world.definition().world.tick_rate);
  const Random random(static_cast<std::uint64_t>(world.definition().world.seed), Random::Use::kLaunch, player.id);
  const bool is_blocked = !world.arena().is_open(position, position + direction_of(player.course), settings.radius / 2);
  const float turn = is_blocked ? 1 : 2 * random.pair(world.tick()).x - 1;
  player.course = std::remainder(player.course + turn * kTurnRate * tick_s, kFullTurn);
  world.apply(MovePlayer{player.id, position + direction_of(player.course) * (settings.max_speed * tick_s)});
}

void StandIns::act(AgentId player, const ActionDefinition& action, std::uint64_t round) {
  const World& world = match_.world();
  const std::optional<Body> body = world.find(player);
  if (!body) return;
  const std::optional<QueryHit> nearest =
      find_nearest(world.spatial_query(), body->position, kAimingRange, {.except = player});
  const Vec2 aim = nearest ? nearest->position : body->position + body->heading;
  match_.act({player, action.name, aim, sample_data(world, player, action, round)}, world.spatial_query());
}

}  // namespace drover
