#include "server/sim/world.h"

#include <utility>

#include "server/sim/apply.h"
#include "server/sim/avoidance/avoidance.h"
#include "server/sim/definition/check.h"
#include "server/sim/motion.h"
#include "server/sim/obstacles.h"
#include "server/sim/players.h"
#include "server/sim/spawning.h"
#include "server/sim/steering/steer.h"

namespace drover {

World::World(Definition definition, Execution execution) {
  check(definition);
  state_ = std::make_unique<State>(std::move(definition), std::move(execution));
  lay_out_obstacles(*state_);
  const std::vector<SpawnDefinition>& spawns = state_->definition.spawns;
  for (std::size_t i = 0; i < spawns.size(); ++i) spawn_agents(*state_, spawns[i], key_at("spawns", i));
  place_player(*state_);  // better to learn now than when someone joins that there is no room
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

void World::step() {
  State& state = *state_;
  work_doors(state);
  sort_by_cell(state);
  state.planner.update(state);
  assign_stations(state);
  observe_crowd(state);
  steer(state);
  avoid_collisions(state);
  ++state.tick;
  state.arena.set_time(state.time_s());
  move_agents(state);
  update_players(state);
  separate_bodies(state);
  find_contacts(state);
  std::swap(state.agents.now, state.agents.next);
}

Outcome World::apply(const Command& command) { return apply_command(*state_, command); }

std::span<const Event> World::events() const { return state_->events; }
void World::clear_events() { state_->events.clear(); }

std::uint64_t World::tick() const { return state_->tick; }
std::uint64_t World::hash() const { return hash_of(*state_); }

const Definition& World::definition() const { return state_->definition; }
const Arena& World::arena() const { return state_->arena; }
const KindDefinition& World::kind(KindId id) const { return state_->kinds.at(id).definition; }
std::size_t World::kind_count() const { return state_->kinds.size(); }

const Agents& World::agents() const { return state_->agents; }

std::vector<Body> World::players() const {
  std::vector<Body> bodies;
  bodies.reserve(state_->players.size());
  for (const Player& player : state_->players)
    bodies.push_back(state_->agents.body(state_->agents.row_of(player.slot)));
  return bodies;
}

std::optional<Body> World::find(AgentId id) const {
  const std::optional<Row> row = state_->agents.find(id);
  return row ? std::optional(state_->agents.body(*row)) : std::nullopt;
}

}  // namespace drover
