// Each `carry_out` throws DefinitionError, if at all, before it changes anything.
#include "server/sim/apply.h"

#include "server/sim/definition/check.h"
#include "server/sim/motion.h"
#include "server/sim/obstacles.h"
#include "server/sim/players.h"
#include "server/sim/spawning.h"

namespace drover {
namespace {

Row row_of(const State& state, AgentId id, const char* key) {
  if (const std::optional<Row> row = state.agents.find(id)) return *row;
  throw DefinitionError(key, "is " + std::to_string(id) + ", and no living agent has that id");
}

void require_finite(Vec2 value, const char* key) {
  if (!is_finite(value)) throw DefinitionError(key, "must be finite, not " + to_text(value));
}

AgentId carry_out(State& state, const Join& /*command*/) { return spawn_player(state); }

AgentId carry_out(State& state, const Despawn& command) {
  const Row row = row_of(state, command.agent, "despawn.agent");
  const KindId kind = state.agents.tags[row].kind;
  if (kind == kPlayerKind) remove_player(state, command.agent);
  if (state.agents.tags[row].slot < state.navigators.size()) state.navigator(row) = {};
  state.agents.remove(row);
  state.events.emplace_back(Despawned{command.agent, kind});
  return command.agent;
}

AgentId carry_out(State& state, const MovePlayer& command) {
  const Row row = row_of(state, command.player, "move.player");
  if (state.agents.tags[row].kind != kPlayerKind) throw DefinitionError("move.player", "is an NPC");
  require_finite(command.wanted, "move.wanted");
  move_player(state, row, command.wanted);
  return command.player;
}

AgentId carry_out(State& state, const Spawn& command) {
  SpawnDefinition spawn = command.agents;
  check(spawn, state.names, state.definition.world, "spawn");
  return spawn_agents(state, spawn, "spawn");
}

AgentId carry_out(State& state, const Impulse& command) {
  const Row row = row_of(state, command.agent, "impulse.agent");
  const KindId kind = state.agents.tags[row].kind;
  if (kind == kPlayerKind) throw DefinitionError("impulse.agent", "is a player, who moves only by its own input");
  require_finite(command.impulse, "impulse.impulse");
  const Vec2 impulse = Box::around({}, 1e12F).clamp(command.impulse);  // so that squaring it cannot overflow
  knock(state.agents, row, impulse / state.kinds[kind].definition.mass);
  return command.agent;
}

std::size_t obstacle_named(const State& state, const std::string& name, const char* key) {
  if (const std::optional<std::size_t> index = find_obstacle(state, name)) return *index;
  throw DefinitionError(key, "is " + in_quotes(name) + ", and no obstacle has that name");
}

AgentId carry_out(State& state, const SetDoor& command) {
  set_open(state, obstacle_named(state, command.name, "set_door.name"), command.open);
  return kNobody;
}

AgentId carry_out(State& state, const AddObstacle& command) {
  ObstacleDefinition obstacle = command.obstacle;
  check(obstacle, state.names, "add_obstacle");
  if (find_obstacle(state, obstacle.name)) throw DefinitionError("add_obstacle.name", "is another obstacle's");
  add_obstacle(state, std::move(obstacle));
  return kNobody;
}

AgentId carry_out(State& state, const RemoveObstacle& command) {
  remove_obstacle(state, obstacle_named(state, command.name, "remove_obstacle.name"));
  return kNobody;
}

}  // namespace

Outcome apply_command(State& state, const Command& command) {
  try {
    return {.agent = std::visit([&](const auto& which) { return carry_out(state, which); }, command)};
  } catch (const DefinitionError& error) {
    return {.refusal = error.what()};
  }
}

}  // namespace drover
