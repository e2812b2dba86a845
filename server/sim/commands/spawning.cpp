#include "server/sim/commands/spawning.h"

#include <limits>

#include "common/data/error.h"
#include "server/sim/systems/motion.h"
#include "server/sim/systems/players.h"

namespace drover {
namespace {

/// Draws in an area before the last one is moved clear instead.
constexpr std::uint64_t kDraws = 64;

void check_room_for(const State& state, std::int64_t count, const std::string& key) {
  if (state.agents.size() + count > kMaxAgents) {
    throw DefinitionError(key, "takes the world past the limit of " + std::to_string(kMaxAgents) + " agents");
  }
  if (state.agents.next_id() + count > std::numeric_limits<AgentId>::max()) {
    throw DefinitionError(key, "needs more ids than are left; restart the world");
  }
}

Vec2 place(const State& state, const Box& area, float radius, AgentId id, const std::string& key) {
  const Random random = state.random(Random::Use::kPlacement, id);
  const Vec2 size = area.size();
  Vec2 position = area.min;
  for (std::uint64_t draw = 0; draw < kDraws && size != Vec2{}; ++draw) {
    const Vec2 share = random.pair(draw);
    position = area.min + Vec2{share.x * size.x, share.y * size.y};
    if (state.arena.is_clear(position, radius)) return position;
  }
  if (const auto clear = state.arena.nearest_clear(position, radius)) return *clear;
  throw DefinitionError(
      key, "has no room for a body of radius " + to_text(radius) + " among the obstacles; move it or them");
}

Body launch(const State& state, const SpawnDefinition& spawn, AgentId id, Vec2 position) {
  const Vec2 way = spawn.heading_deg ? direction_of(to_radians(*spawn.heading_deg))
                                     : state.random(Random::Use::kLaunch, id).direction(0);
  const Vec2 velocity = spawn.speed ? way * *spawn.speed : spawn.velocity.value_or(Vec2{});
  return {position, velocity, spawn.heading_deg ? way : normalize(velocity, {1, 0})};
}

Row add_agent(State& state, KindId id, const Body& body) {
  Kind& kind = state.kinds[id];
  const Row row = state.agents.add(id, body);
  Tag& tag = state.agents.tags[row];
  tag.state = kind.initial_state;
  ++kind.members;
  state.values.start(tag.slot, kind.definition);
  state.spots.add(tag.slot);
  if (state.has_minds) {
    state.minds.resize(state.agents.slots());
    state.mind(row) = {.home = body.position, .entered = state.tick, .sighted = state.tick};
  }
  return row;
}

void start_as_told(State& state, Row row, const SpawnDefinition& spawn) {
  Agents& agents = state.agents;
  const KindDefinition& kind = state.kind_of(row).definition;
  agents.record(row).goal = spawn.goal.value_or(Vec2{});
  agents.record(row).has_goal = spawn.goal.has_value();
  if (spawn.impulse) knock(agents, row, *spawn.impulse / kind.mass);
  if (!spawn.state.empty())
    agents.tags[row].state = static_cast<StateId>(index_named(kind.states, spawn.state, "state", "state"));
  for (const auto& [name, value] : spawn.values) {
    const std::uint32_t index = index_named(kind.values, name, "value", "values");
    state.values.set(agents.tags[row].slot, index, kind.values[index].clamp(value));
  }
}

}  // namespace

AgentId spawn_agents(State& state, const SpawnDefinition& spawn, const std::string& key) {
  check_room_for(state, spawn.count, key_in(key, "count"));
  const Agents& agents = state.agents;
  const auto kind = static_cast<KindId>(spawn.kind.index);
  const KindDefinition& definition = state.kinds[kind].definition;
  const AgentId first = agents.next_id();
  const auto count = static_cast<std::uint32_t>(spawn.count);
  if (count == 0) return kNoAgent;

  Box area = spawn.area.value_or(Box{{}, state.arena.size()});
  if (spawn.at) {
    const Vec2 clear = place(state, {*spawn.at, *spawn.at}, definition.radius, first, key);
    area = {clear, clear};
  }
  std::vector<Vec2> positions(count);
  for (std::uint32_t i = 0; i < count; ++i) positions[i] = place(state, area, definition.radius, first + i, key);

  for (const Vec2 position : positions)
    start_as_told(state, add_agent(state, kind, launch(state, spawn, agents.next_id(), position)), spawn);
  state.events.emplace_back(Spawned{first, count, kind});
  return first;
}

Vec2 place_player(const State& state) {
  const PlayerSettings& player = state.definition.player;
  const Vec2 center = state.arena.size() / 2;
  return place(state, player.spawn.value_or(Box{center, center}), player.radius, state.agents.next_id(),
               "player.spawn");
}

AgentId spawn_player(State& state, const std::string& name) {
  check_room_for(state, 1, "player");
  const Row row = add_agent(state, kPlayerKind, {.position = place_player(state)});
  add_player(state, row);
  state.players.back().name = name;
  const AgentId id = state.agents.tags[row].id;
  state.events.emplace_back(Spawned{id, 1, kPlayerKind});
  return id;
}

void despawn(State& state, Row row) {
  const Tag tag = state.agents.tags[row];
  if (tag.kind == kPlayerKind) remove_player(state, tag.id);
  if (tag.slot < state.navigators.size()) state.navigator(row) = {};
  --state.kinds[tag.kind].members;
  state.agents.remove(row);
  state.events.emplace_back(Despawned{tag.id, tag.kind});
}

}  // namespace drover
