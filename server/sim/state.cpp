#include "server/sim/state.h"

#include <bit>
#include <utility>

namespace drover {
namespace {

std::vector<Path> make_paths(const Definition& definition) {
  std::vector<Path> paths;
  paths.reserve(definition.paths.size());
  for (const PathDefinition& path : definition.paths) paths.emplace_back(path.points, path.loop);
  return paths;
}

Obstacle make_obstacle(const ObstacleDefinition& definition, std::span<const Path> paths) {
  if (!definition.circle) {
    const bool solid = definition.wall.empty();
    return {.shape = solid ? Obstacle::Shape::kPolygon : Obstacle::Shape::kWall,
            .points = solid ? definition.polygon : definition.wall,
            .mass = definition.mass};
  }
  Obstacle circle{.points = {definition.circle->center}, .radius = definition.circle->radius, .mass = definition.mass};
  if (!definition.path.name.empty()) {
    const Path& path = paths[definition.path.index];
    circle.track = {.path = path, .speed = definition.speed, .start = path.project(definition.circle->center)};
  }
  return circle;
}

Arena make_arena(const Definition& definition, std::span<const Path> paths) {
  std::vector<Obstacle> obstacles;
  obstacles.reserve(definition.obstacles.size());
  for (const ObstacleDefinition& obstacle : definition.obstacles) obstacles.push_back(make_obstacle(obstacle, paths));
  return {definition.world.size, definition.world.edges, std::move(obstacles)};
}

/// Strips suit the searches of the kind that makes the most of them.
float strip_height(const State& state) {
  const auto searchers = [](const Kind& kind) { return kind.sensing_radius > 0 ? kind.rows.size() + 1 : 0; };
  return std::min(std::ranges::max_element(state.kinds, {}, searchers)->sensing_radius, kLongestSide);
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

}  // namespace

State::State(Definition checked, Execution how)
    : definition(std::move(checked)),
      execution(std::move(how)),
      names(definition),
      kinds(make_kinds(definition)),
      field_senses(make_field_senses(definition)),
      paths(make_paths(definition)),
      arena(make_arena(definition, paths)) {}

void sort_by_cell(State& state) {
  Agents& agents = state.agents;
  state.grid.build(agents.now.x, agents.now.y, strip_height(state));
  agents.reorder(state.grid.order(), state.execution);

  for (Kind& kind : state.kinds) kind.rows.clear();
  for (Row row = 0; row < agents.size(); ++row) state.kinds[agents.tags[row].kind].rows.push_back(row);

  state.jobs.clear();
  for (std::size_t id = 0; id < state.kinds.size(); ++id) {
    Kind& kind = state.kinds[id];
    if (kind.is_targeted) kind.nearest.build(agents, kind.rows);
    for (std::size_t first = 0; first < kind.rows.size() && id != kPlayerKind; first += kBatchSize) {
      state.jobs.push_back({static_cast<KindId>(id),
                            std::span(kind.rows).subspan(first, std::min(kBatchSize, kind.rows.size() - first))});
    }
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
    hash.add(record.progress.segment, record.stalls * 2U + (record.has_goal ? 1 : 0));
  });
  for (const Player& player : state.players) {
    hash.add(std::bit_cast<std::uint32_t>(player.allowance));
    hash.add(player.moved);
    for (const Vec2 move : player.recent) hash.add(move);
    for (const AgentId agent : player.touching) hash.add(agent);
  }
  return hash.value();
}

}  // namespace drover
