// All that a world holds, as the systems see it.
#pragma once

#include "common/geometry/arena.h"
#include "server/sim/core/agents.h"
#include "server/sim/core/components.h"
#include "server/sim/core/event.h"
#include "server/sim/core/kind.h"
#include "server/sim/core/random.h"
#include "server/sim/core/values.h"
#include "server/sim/definition/names.h"
#include "server/sim/spatial/queries.h"
#include "server/sim/systems/avoidance/crowd.h"
#include "server/sim/systems/navigation/planner.h"
#include "server/sim/systems/steering/formation.h"

namespace drover {

/// What the world keeps on a player, beside its agent.
struct Player {
  AgentId id = kNoAgent;
  Slot slot = 0;
  float allowance = 0;            ///< Metres that it may still move.
  Vec2 moved;                     ///< Since the last tick.
  std::vector<Vec2> recent;       ///< A ring of its moves in the last few ticks.
  std::vector<AgentId> touching;  ///< Rising.
  std::string name;
};

/// One batch of steering.
struct Job {
  KindId kind = 0;
  StateId state = 0;
  std::span<const Row> rows;
};

struct State {
  /// Takes a checked definition, and leaves the world empty of agents and obstacles.
  State(Definition checked, Execution how);

  [[nodiscard]] double time_s() const {
    return static_cast<double>(tick) / static_cast<double>(definition.world.tick_rate);
  }
  [[nodiscard]] Random random(Random::Use use, AgentId agent) const {
    return {static_cast<std::uint64_t>(definition.world.seed), use, agent};
  }

  [[nodiscard]] bool has_avoidance() const {
    return std::ranges::any_of(kinds, [](const Kind& kind) { return kind.definition.avoidance; });
  }
  /// Only during a tick, in a world where something navigates.
  [[nodiscard]] Navigator& navigator(Row row) { return navigators[agents.tags[row].slot]; }
  [[nodiscard]] const Navigator& navigator(Row row) const { return navigators[agents.tags[row].slot]; }
  [[nodiscard]] const Kind& kind_of(Row row) const { return kinds[agents.tags[row].kind]; }
  [[nodiscard]] const Conduct& conduct_of(Row row) const { return kind_of(row).conducts[agents.tags[row].state]; }
  /// Only once `wake_minds` has been called, as it has if any kind needs them.
  [[nodiscard]] Mind& mind(Row row) { return minds[agents.tags[row].slot]; }
  [[nodiscard]] const Mind& mind(Row row) const { return minds[agents.tags[row].slot]; }
  /// From now on every agent has a mind. For those that had none, home is where they are.
  void wake_minds();

  /// Appends them to `events` in the jobs' order, which no thread count changes.
  void collect_job_events();

  Definition definition;  ///< Its obstacles are as they are now.
  Execution execution;
  Names names;
  std::vector<Kind> kinds;
  std::vector<Senses> field_senses;
  std::vector<Path> paths;
  Arena arena;

  std::uint64_t tick = 0;
  Agents agents;
  std::vector<Player> players;  ///< By rising id.
  std::vector<Event> events;
  Values values;
  bool has_minds = false;
  std::vector<Mind> minds;                         ///< By slot.
  std::vector<std::vector<AgentId>> zone_members;  ///< Each rising.
  std::vector<std::uint64_t> door_moved_at;        ///< The tick, for each of the definition's obstacles.
  std::vector<std::size_t> timed_doors;
  Planner planner;
  std::vector<Navigator> navigators;  ///< By slot.

  // Rebuilt in each tick.
  PointGrid grid;
  Crowd crowd;
  std::vector<Job> jobs;
  std::vector<std::vector<Event>> job_events;
  std::vector<Station> stations;  ///< By rising follower.
  std::vector<std::vector<std::pair<Row, StateId>>> job_changes;
  float longest_step = 0;  ///< The furthest that an NPC moved, wrapping aside.

  mutable QueryIndex spots;  ///< Built when a query needs it.
};

std::vector<Path> make_paths(const Definition& definition);

/// Puts the agents in cell order, and lists and indexes each kind's.
void sort_by_cell(State& state);

/// Changes if anything that bears on the world's future does.
std::uint64_t hash_of(const State& state);

}  // namespace drover
