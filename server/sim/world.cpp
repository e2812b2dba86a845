#include "server/sim/world.h"

#include <utility>

#include "server/sim/commands/apply.h"
#include "server/sim/commands/spawning.h"
#include "server/sim/definition/check.h"
#include "server/sim/inspect/explain.h"
#include "server/sim/state/obstacles.h"
#include "server/sim/systems/avoidance/avoidance.h"
#include "server/sim/systems/motion.h"
#include "server/sim/systems/players.h"
#include "server/sim/systems/state_machine/transitions.h"
#include "server/sim/systems/steering/steer.h"
#include "server/sim/systems/zones.h"

namespace drover {
namespace {

void plan_ways(State& state) { state.planner.update(state); }

void advance_time(State& state) {
  ++state.tick;
  state.arena.set_time(state.time_s());
}

void finish_tick(State& state) {
  std::swap(state.agents.now, state.agents.next);
  state.spots.outdate();
}

}  // namespace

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

void World::step(const std::function<void(std::string_view)>& lap) {
  State& state = *state_;
  const auto run = [&](std::string_view name, auto... systems) {
    (systems(state), ...);
    if (lap) lap(name);
  };
  run("sort", work_doors, sort_by_cell);
  run("plan", plan_ways);
  run("steer", assign_stations, observe_crowd, steer);
  run("avoid", avoid_collisions);
  run("move", advance_time, move_agents, update_players, separate_bodies);
  run("sense", find_contacts, watch_zones);
  run("decide", decide, finish_tick);
}

Outcome World::apply(const Command& command) {
  Outcome outcome = apply_command(*state_, command);
  if (journal_ && !outcome.refusal) journal_(command);
  return outcome;
}

std::span<const Event> World::events() const { return state_->events; }
void World::clear_events() { state_->events.clear(); }

std::uint64_t World::tick() const { return state_->tick; }
std::uint64_t World::hash() const { return hash_of(*state_); }

const Definition& World::definition() const { return state_->definition; }
const Arena& World::arena() const { return state_->arena; }
const KindDefinition& World::kind(KindId id) const { return state_->kinds.at(id).definition; }
std::size_t World::kind_count() const { return state_->kinds.size(); }

namespace {
AgentInfo info_of(const State& state, Row row) {
  const Tag& tag = state.agents.tags[row];
  const Record& record = state.agents.record(row);
  AgentInfo info{state.agents.body(row), tag.kind, tag.state, record.jumps, record.hunting};
  if (state.values.is_unused()) return info;
  info.revision = state.values.revision(tag.slot);
  info.values = state.values.of(tag.slot).first(state.kinds[tag.kind].definition.values.size());
  return info;
}
}  // namespace

std::uint32_t World::agent_count() const { return state_->agents.size(); }
std::optional<AgentInfo> World::agent(AgentId id) const {
  const std::optional<Row> row = state_->agents.find(id);
  return row ? std::optional(info_of(*state_, *row)) : std::nullopt;
}
AgentInfo World::living_agent(AgentId id, const std::string& key) const {
  if (const std::optional<AgentInfo> found = agent(id)) return *found;
  throw DefinitionError(key, "is " + std::to_string(id) + ", and no living agent has that id");
}
void World::for_each_agent(const std::function<void(const AgentInfo&)>& visit) const {
  state_->agents.for_each_in_id_order([&](Row row) { visit(info_of(*state_, row)); });
}
std::uint32_t World::roster_size() const { return state_->agents.slots(); }
void World::read_roster(std::uint32_t first, std::span<AgentInfo> out) const {
  const Agents& agents = state_->agents;
  for (Slot slot = first; slot < first + out.size(); ++slot)
    out[slot - first] = agents.is_taken(slot) ? info_of(*state_, agents.row_of(slot)) : AgentInfo{};
}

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

std::string_view World::name_of(AgentId id) const {
  const auto player = std::ranges::lower_bound(state_->players, id, {}, &Player::id);
  return player != state_->players.end() && player->id == id ? std::string_view(player->name) : "";
}

std::uint32_t World::population(KindId id) const { return state_->kinds.at(id).members; }

KindId World::kind_named(const std::string& name, const std::string& key) const {
  Reference kind{name};
  state_->names.resolve(kind, Reference::To::kKind, key);
  return static_cast<KindId>(kind.index);
}

const Names& World::names() const { return state_->names; }
std::span<const float> World::values() const { return state_->values.world; }

SpatialQuery World::spatial_query() const {
  return [&state = *state_](const Box& box) {
    const Agents& agents = state.agents;
    float widest = 0;
    for (const Kind& kind : state.kinds) widest = std::max(widest, kind.members > 0 ? kind.limits.radius : 0);
    std::vector<Row> rows = state.spots.find(agents, box.grown(widest));
    for (const Player& player : state.players) rows.push_back(agents.row_of(player.slot));
    std::vector<QueryHit> spots(rows.size());
    std::ranges::transform(rows, spots.begin(), [&](Row row) {
      return QueryHit{agents.tags[row].id, agents.tags[row].kind, agents.now.position(row),
                      state.kind_of(row).limits.radius};
    });
    return spots;
  };
}

std::optional<Explanation> World::explain(AgentId id) { return drover::explain(*state_, id); }

std::vector<Vec2> World::sample_fields(std::span<const std::uint32_t> fields, std::span<const Vec2> points) {
  return drover::sample_fields(*state_, fields, points);
}

std::vector<Vec2> World::sample_flow(AgentId id, std::span<const Vec2> points) const {
  return drover::sample_flow(*state_, id, points);
}

}  // namespace drover
