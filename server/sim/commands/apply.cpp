// Each `carry_out` throws DefinitionError, if at all, before it changes anything.
#include "server/sim/commands/apply.h"

#include "server/sim/commands/edits.h"
#include "server/sim/commands/redefine.h"
#include "server/sim/commands/spawning.h"
#include "server/sim/definition/check.h"
#include "server/sim/state/obstacles.h"
#include "server/sim/systems/motion.h"
#include "server/sim/systems/players.h"
#include "server/sim/systems/state_machine/transitions.h"

namespace drover {
namespace {

Row row_of(const State& state, AgentId id, const std::string& key) {
  if (const std::optional<Row> row = state.agents.find(id)) return *row;
  throw DefinitionError(key, "is " + std::to_string(id) + ", and no living agent has that id");
}

Row row_of_player(const State& state, AgentId id, const std::string& key) {
  const Row row = row_of(state, id, key);
  require(state.agents.tags[row].kind == kPlayerKind, key, "is an NPC");
  return row;
}

void require_finite(Vec2 value, const char* key) {
  if (!is_finite(value)) throw DefinitionError(key, "must be finite, not " + to_text(value));
}

void require_place(Vec2 value, const char* key) {
  if (Box::around({}, static_cast<float>(kCoordinates.max)).contains(value)) return;
  throw DefinitionError(key, "must have numbers from -8192 to 8192 m, not " + to_text(value));
}

/// By rising id, and each once.
std::vector<Row> select(const State& state, const Selection& who, std::string_view command) {
  const int ways = (who.agent != kNoAgent ? 1 : 0) + (who.agents.empty() ? 0 : 1) + (who.kind.empty() ? 0 : 1);
  require(ways == 1, std::string(command), "needs exactly one of agent, agents and kind");
  if (who.agent != kNoAgent) return {row_of(state, who.agent, key_in(command, "agent"))};

  std::vector<Row> rows;
  if (who.kind.empty()) {
    for (const AgentId id : who.agents)
      rows.push_back(row_of(state, id, key_at(key_in(command, "agents"), rows.size())));
    std::ranges::sort(rows, {}, [&](Row row) { return state.agents.tags[row].id; });
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());  // NOLINT(modernize-use-ranges): clang 14 cannot
    return rows;
  }
  Reference kind{who.kind};
  state.names.resolve(kind, Reference::To::kKind, key_in(command, "kind"));
  state.agents.for_each_in_id_order([&](Row row) {
    if (state.agents.tags[row].kind == kind.index) rows.push_back(row);
  });
  return rows;
}

std::vector<Row> select_npcs(const State& state, const Selection& who, std::string_view command) {
  std::vector<Row> rows = select(state, who, command);
  require(std::ranges::none_of(rows, [&](Row row) { return state.agents.tags[row].kind == kPlayerKind; }),
          std::string(command), "names a player, who moves only by its own input");
  return rows;
}

AgentId carry_out(State& state, const Join& command) { return spawn_player(state, command.name); }

AgentId carry_out(State& state, const MovePlayer& command) {
  const Row row = row_of_player(state, command.player, "move.player");
  require_finite(command.wanted, "move.wanted");
  move_player(state, row, command.wanted);
  return command.player;
}

AgentId carry_out(State& state, const Act& command) {
  row_of_player(state, command.player, "act.player");
  require_finite(command.aim, "act.aim");
  const std::uint32_t action = index_named(state.definition.actions, command.action, "action", "act.action");
  state.events.emplace_back(
      Acted{command.player, action, Box::around({}, static_cast<float>(kCoordinates.max)).clamp(command.aim)});
  return command.player;
}

AgentId carry_out(State& state, const Spawn& command) {
  SpawnDefinition spawn = command.agents;
  check(spawn, state.names, state.definition, "spawn");
  return spawn_agents(state, spawn, "spawn");
}

AgentId carry_out(State& state, const Despawn& command) {
  std::vector<Slot> slots = select(state, command.who, Despawn::kType);
  for (Slot& row : slots) row = state.agents.tags[row].slot;  // since each removal moves another's row
  for (const Slot slot : slots) despawn(state, state.agents.row_of(slot));
  return command.who.agent;
}

AgentId carry_out(State& state, const Teleport& command) {
  const Row row = row_of(state, command.agent, "teleport.agent");
  require_place(command.to, "teleport.to");
  const float radius = state.kind_of(row).limits.radius;
  const std::optional<Vec2> place = state.arena.nearest_clear(state.arena.confine(command.to, radius), radius);
  if (!place) throw DefinitionError("teleport.to", "has no room near it for a body of radius " + to_text(radius));
  state.agents.now.set_position(row, *place);
  ++state.agents.record(row).jumps;
  state.agents.record(row).progress = {};
  state.spots.add(state.agents.tags[row].slot);
  forget_way(state, row);
  return command.agent;
}

AgentId carry_out(State& state, const Impulse& command) {
  const Row row = row_of(state, command.agent, "impulse.agent");
  require(state.agents.tags[row].kind != kPlayerKind, "impulse.agent", "is a player, who moves only by its own input");
  require_finite(command.impulse, "impulse.impulse");
  const Vec2 impulse = Box::around({}, 1e12F).clamp(command.impulse);  // so that squaring it cannot overflow
  knock(state.agents, row, impulse / state.kind_of(row).definition.mass);
  return command.agent;
}

AgentId carry_out(State& state, const SetGoal& command) {
  if (command.goal) require_place(*command.goal, "set_goal.goal");
  for (const Row row : select_npcs(state, command.who, SetGoal::kType)) {
    Record& record = state.agents.record(row);
    record.goal = command.goal.value_or(Vec2{});
    record.has_goal = command.goal.has_value();
    if (state.has_minds && state.mind(row).pinned) attend_to(state, row, std::nullopt);
  }
  return command.who.agent;
}

AgentId carry_out(State& state, const SetTarget& command) {
  const std::vector<Row> rows = select_npcs(state, command.who, SetTarget::kType);
  const std::optional<Row> target =
      command.target != kNoAgent ? std::optional(row_of(state, command.target, "set_target.target")) : std::nullopt;
  require(command.target == kNoAgent || command.target != command.who.agent, "set_target.target",
          "is the agent itself");
  state.wake_minds();
  for (const Row row : rows) {
    if (row == target) continue;
    attend_to(state, row, target);
    state.mind(row).pinned = target.has_value();
  }
  return command.who.agent;
}

AgentId carry_out(State& state, const SetState& command) {
  std::vector<std::pair<Row, std::uint32_t>> changes;
  for (const Row row : select_npcs(state, command.who, SetState::kType))
    changes.emplace_back(row,
                         index_named(state.kind_of(row).definition.states, command.state, "state", "set_state.state"));
  for (const auto& [row, next] : changes) enter_state(state, row, static_cast<StateId>(next));
  return command.who.agent;
}

AgentId carry_out(State& state, const SetValue& command) {
  const std::optional<Row> row =
      command.agent != kNoAgent ? std::optional(row_of(state, command.agent, "set_value.agent")) : std::nullopt;
  const std::vector<ValueDefinition>& declared =
      row ? state.kind_of(*row).definition.values : state.definition.world.values;
  const std::uint32_t index = index_named(declared, command.name, "value", "set_value.name");
  if (!std::isfinite(command.value))
    throw DefinitionError("set_value.value", "must be finite, not " + to_text(command.value));
  const float value = declared[index].clamp(command.value);
  if (row) {
    state.values.set(state.agents.tags[*row].slot, index, value);
  } else {
    state.values.world[index] = value;
  }
  return command.agent;
}

/// Doors move often, so they are spared a whole redefinition.
AgentId carry_out(State& state, const SetDoor& command) {
  set_open(state, index_of({command.name}, state.definition, SetDoor::kType), command.open);
  return kNoAgent;
}

}  // namespace

Outcome apply_command(State& state, const Command& command) {
  const auto dispatch = [&](const auto& which) {
    if constexpr (requires { carry_out(state, which); }) {
      return carry_out(state, which);
    } else {
      if (std::optional<Definition> definition = edited(state.definition, command))
        redefine(state, std::move(*definition));
      return kNoAgent;
    }
  };
  try {
    return {.agent = std::visit(dispatch, command)};
  } catch (const DefinitionError& error) {
    return {.refusal = error.what()};
  }
}

}  // namespace drover
