// The scenario in every_system.toml, and players that keep its systems busy.
#pragma once

#include "server/scenario/scenario.h"
#include "tests/support/process.h"

namespace drover {

/// The scenario has 40 agents for each unit of `scale`.
inline Definition every_system_definition(int scale) {
  Definition definition = load_scenario(source_folder() / "tests/server/sim/every_system.toml").definition;
  for (SpawnDefinition& spawn : definition.spawns) spawn.count *= scale;
  return definition;
}

/// Runs one tick, before which players join and walk, and agents are knocked, removed and spawned.
inline void step_with_commands(World& world) {
  const std::uint64_t tick = world.tick();
  if (tick < 3) world.apply(Join{"player " + std::to_string(tick)});
  for (const Body& player : world.players())
    world.apply(MovePlayer{player.id, {170, 170 + static_cast<float>(tick)}, 1.F});
  if (tick % 11 == 5) world.apply(Impulse{world.players().back().id, {-4, 1}});
  if (tick == 3) world.apply(SetSpeed{{.kind = "bird"}, 0.75F});
  if (tick == 3) world.apply(SetOwner{{.kind = "escort"}, world.players().front().id});
  world.apply(Impulse{static_cast<AgentId>(tick % 20 + 1), {3, -2}});
  if (tick % 7 == 3) world.apply(Despawn{static_cast<AgentId>(tick / 7 + 1)});
  // Alone in asking for its goal, this walker gets a route and not a flow field.
  if (tick % 9 == 4) world.apply(Spawn{{.kind = {"walker"}, .at = Vec2{145, 150}, .goal = Vec2{156, 150}}});
  if (tick == 5) world.apply(SetValue{.name = "alarm", .value = 2});
  world.step();
}

}  // namespace drover
