#include "server/sim/state/world_state.h"

#include <bit>
#include <utility>

namespace drover {
namespace {

/// Strips suit the searches of the kind that makes the most of them.
float strip_height(const State& state) {
  const auto searchers = [](const Kind& kind) { return kind.sensing_radius > 0 ? kind.members + 1 : 0; };
  return std::min(std::ranges::max_element(state.kinds, {}, searchers)->sensing_radius, kMaxWorldSide);
}

void list_jobs(State& state, KindId id) {
  Kind& kind = state.kinds[id];
  if (kind.has_states()) {
    for (Conduct& conduct : kind.conducts) conduct.rows.clear();
    for (const Row row : kind.rows) kind.conducts[state.agents.tags[row].state].rows.push_back(row);
  }
  for (std::size_t index = 0; index < kind.conducts.size(); ++index) {
    const std::span<const Row> rows = kind.rows_of(kind.conducts[index]);
    for (std::size_t first = 0; first < rows.size(); first += kBatchSize)
      state.jobs.push_back(
          {id, static_cast<StateId>(index), rows.subspan(first, std::min(kBatchSize, rows.size() - first))});
  }
}

class Hasher {
 public:
  void add(std::uint64_t bits) { hash_ = scramble(hash_ ^ bits) + 1; }
  void add(std::uint32_t high, std::uint32_t low) { add((std::uint64_t{high} << 32U) | low); }
  void add(Vec2 v) { add(std::bit_cast<std::uint32_t>(v.x), std::bit_cast<std::uint32_t>(v.y)); }
  [[nodiscard]] std::uint64_t value() const { return hash_; }

 private:
  std::uint64_t hash_ = 0;
};

void add_mind_and_values(const State& state, Row row, Hasher& hash) {
  const Tag& tag = state.agents.tags[row];
  if (state.has_minds) {
    const Mind& mind = state.mind(row);
    hash.add(mind.home);
    hash.add(mind.last_seen);
    hash.add(mind.target, tag.state * 4U + (mind.has_seen ? 2 : 0) + (mind.pinned ? 1 : 0));
    for (const std::uint64_t tick : {mind.entered, mind.sighted, mind.touched}) hash.add(tick);
  }
  if (state.values.is_unused()) return;
  for (const float value : state.values.of(tag.slot)) hash.add(std::bit_cast<std::uint32_t>(value));
}

}  // namespace

std::vector<Path> make_paths(const Definition& definition) {
  std::vector<Path> paths;
  paths.reserve(definition.paths.size());
  for (const PathDefinition& path : definition.paths) paths.emplace_back(path.points, path.loop);
  return paths;
}

State::State(Definition checked, Execution how)
    : definition(std::move(checked)),
      execution(std::move(how)),
      names(definition),
      kinds(make_kinds(definition)),
      field_senses(make_field_senses(definition)),
      paths(make_paths(definition)),
      values(definition),
      has_minds(std::ranges::any_of(kinds, &Kind::needs_mind)),
      zone_members(definition.zones.size()) {}

void State::wake_minds() {
  if (std::exchange(has_minds, true)) return;
  minds.resize(agents.slots());
  for (Row row = 0; row < agents.size(); ++row) mind(row) = {.home = agents.now.position(row), .entered = tick};
}

void State::collect_job_events() {
  for (std::vector<Event>& some : job_events) {
    events.insert(events.end(), some.begin(), some.end());
    some.clear();
  }
}

void sort_by_cell(State& state) {
  Agents& agents = state.agents;
  state.grid.build(agents.now.x, agents.now.y, strip_height(state), state.execution.parallel_for);
  agents.reorder(state.grid.order(), state.execution);

  for (Kind& kind : state.kinds) kind.rows.clear();
  for (Row row = 0; row < agents.size(); ++row) state.kinds[agents.tags[row].kind].rows.push_back(row);

  state.jobs.clear();
  for (std::size_t id = 0; id < state.kinds.size(); ++id) {
    Kind& kind = state.kinds[id];
    if (kind.is_targeted) kind.nearest.build(agents, kind.rows);
    if (id != kPlayerKind) list_jobs(state, static_cast<KindId>(id));
  }
}

std::uint64_t hash_of(const State& state) {
  Hasher hash;
  const Agents& agents = state.agents;
  hash.add(state.tick);
  hash.add(agents.next_id());
  agents.for_each_in_id_order([&](Row row) {
    const Body body = agents.body(row);
    const Record& record = agents.record(row);
    hash.add(body.id, agents.tags[row].kind);
    for (const Vec2 v : {body.position, body.velocity, body.heading, record.goal, record.drift, record.anchor})
      hash.add(v);
    hash.add(Vec2{record.turn_rate, record.progress.along});
    hash.add(record.hunting, record.leader);
    hash.add(Vec2{record.sight, record.opposed});
    hash.add(std::bit_cast<std::uint32_t>(record.waited_s), record.settled ? 1 : 0);
    if (agents.tags[row].slot < state.navigators.size()) {
      const Navigator& navigator = state.navigators[agents.tags[row].slot];
      hash.add(navigator.waypoint);
      hash.add(navigator.progress, static_cast<std::uint32_t>(navigator.plan));
    }
    hash.add(record.progress.segment, record.stalls * 2U + (record.has_goal ? 1 : 0));
    add_mind_and_values(state, row, hash);
  });
  for (const float value : state.values.world) hash.add(std::bit_cast<std::uint32_t>(value));
  hash.add(state.arena.obstacles().size());
  for (const std::uint64_t tick : state.door_moved_at) hash.add(tick);
  for (const Player& player : state.players) {
    hash.add(std::bit_cast<std::uint32_t>(player.allowance));
    hash.add(player.moved);
    for (const Vec2 move : player.recent) hash.add(move);
    for (const AgentId agent : player.touching) hash.add(agent);
  }
  return hash.value();
}

}  // namespace drover
