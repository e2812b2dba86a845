#include "tests/support/workloads.h"

#include "server/sim/systems/steering/behaviors/arrive.h"
#include "server/sim/systems/steering/behaviors/navigate.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "common/geometry/point_grid.h"
#include "server/sim/core/random.h"

namespace drover {
namespace {

constexpr std::string_view kBoid = R"(
[kinds.boid]
max_speed = 9
max_force = 27
behaviors = [
  { type = "separation", radius = 5, angle = 270, weight = 1.5 },
  { type = "alignment", radius = 7.5, angle = 90 },
  { type = "cohesion", radius = 9, angle = 197 },
]
)";

constexpr std::string_view kPrey = R"(
[kinds.prey]
max_speed = 3
behaviors = [{ type = "separation", radius = 5 }, { type = "wander" }]
)";

constexpr std::string_view kWolf = R"(
[kinds.wolf]
max_speed = 6
behaviors = [
  { type = "pursue", target = "player", radius = 20 },
  { type = "separation", radius = 3 },
  { type = "wander", weight = 0.3 },
]
)";

double side_for(int agents) { return std::round(std::sqrt(agents * std::numbers::pi * 9 * 9 / 20)); }

std::string world_for(int agents, int tick_rate) {
  const double side = side_for(agents);
  return fmt::format(
      "[world]\nsize = [{0}, {0}]\nedges = \"wrap\"\ntick_rate = {1}\n[player]\nspawn = [0, 0, {0}, {0}]\n", side,
      tick_rate);
}

std::string spawn(std::string_view kind, int count) {
  return fmt::format("[[spawns]]\nkind = \"{}\"\ncount = {}\nspeed = 2.7\n", kind, count);
}

}  // namespace

std::string flock_workload(int agents) { return world_for(agents, 30).append(kBoid) + spawn("boid", agents); }

std::string load_workload(int agents) {
  return world_for(agents, 60).append(kPrey).append(kWolf) + spawn("prey", agents - agents / 20) +
         spawn("wolf", agents / 20);
}

std::string town_workload(int agents, const std::string& kind_keys) {
  std::string toml = world_for(agents, 60).append(kPrey).append(kind_keys).append(kWolf).append(kind_keys) + "\n" +
                     spawn("prey", agents - agents / 20) + spawn("wolf", agents / 20);
  const auto plots = static_cast<int>(std::sqrt(agents / 100));
  const Random random(1, Random::Use::kPlacement, kNoAgent);
  for (int i = 0; i < plots * plots; ++i) {
    const auto [row, column] = std::div(i, plots);
    const Vec2 in_plot = Vec2{0.2F, 0.2F} + random.pair(i) * 0.6F;
    const Vec2 at = (Vec2{static_cast<float>(column), static_cast<float>(row)} + in_plot) *
                    static_cast<float>(side_for(agents) / plots);
    toml += i % 2 == 0 ? fmt::format("[[obstacles]]\npolygon = [[{0}, {1}], [{2}, {1}], [{2}, {3}], [{0}, {3}]]\n",
                                     at.x - 3, at.y - 2, at.x + 3, at.y + 2)
                       : fmt::format("[[obstacles]]\ncircle = {{ center = [{}, {}], radius = 1.5 }}\n", at.x, at.y);
  }
  return toml;
}

std::string stream_workload(int agents) {
  return world_for(agents, 60).append(kBoid).append(kWolf) + spawn("boid", agents - agents / 20) +
         spawn("wolf", agents / 20);
}

Definition crowd_workload(int side) {
  const auto metres = static_cast<float>(3 * side + 60);
  Definition definition{.world = {.size = {metres, metres}, .tick_rate = 10}};
  definition.kinds = {{.name = "walker",
                       .radius = 0.6F,
                       .max_speed = 3.5F,
                       .max_force = 8,
                       .avoidance = true,
                       .behaviors = {{Arrive{{Target::goal()}}}}}};
  const Random random(1, Random::Use::kPlacement, 0);
  std::vector<SpawnDefinition>& spawns = definition.spawns;
  for (int i = 0; i < side * side; ++i) {
    const int row = i / side;
    const Vec2 start =
        Vec2{static_cast<float>(i % side), static_cast<float>(row)} * 3 + Vec2{29.5F, 29.5F} + random.pair(i);
    spawns.push_back({.kind = {"walker"}, .at = start, .goal = start});
    std::swap(spawns.back().goal, spawns[scramble(i) % spawns.size()].goal);
  }
  return definition;
}

Definition maze_workload(int agents) {
  constexpr int kRooms = 64;
  constexpr int kPitch = 8;
  TileMap tiles(kRooms * kPitch, kRooms * kPitch, 1);
  tiles.for_each_cell({{}, tiles.size()}, [&](int x, int y) {
    if (x % kPitch == 0 || y % kPitch == 0) tiles.set_cost(x, y, TileMap::kBlocked);
  });
  // A random walk that backs up at dead ends opens a way to every room, and only one.
  std::vector<bool> visited(kRooms * kRooms);
  std::vector<int> trail{0};
  for (std::uint64_t draw = 1; !trail.empty(); ++draw) {
    const int room = trail.back();
    visited[room] = true;
    std::vector<int> unvisited;
    for (const int next : {room - 1, room + 1, room - kRooms, room + kRooms}) {
      const bool adjoins =
          next >= 0 && next < kRooms * kRooms && (next / kRooms == room / kRooms || next % kRooms == room % kRooms);
      if (adjoins && !visited[next]) unvisited.push_back(next);
    }
    if (unvisited.empty()) {
      trail.pop_back();
      continue;
    }
    trail.push_back(unvisited[scramble(draw) % unvisited.size()]);
    const int later = std::max(room, trail.back());
    const bool sideways = std::abs(room - trail.back()) == 1;
    for (int i = 1; i < kPitch; ++i) {
      tiles.set_cost(later % kRooms * kPitch + (sideways ? 0 : i), later / kRooms * kPitch + (sideways ? i : 0),
                     TileMap::kOrdinary);
    }
  }
  return {.world = {.size = tiles.size()},
          .player = {.spawn = Box{{}, tiles.size()}},
          .kinds = {{.name = "hunter", .avoidance = true, .behaviors = {{Navigate{{{Target::nearest("player")}}}}}}},
          .spawns = {{.kind = {"hunter"}, .count = agents}},
          .tiles = std::make_shared<TileMap>(tiles)};
}

float deepest_overlap(const World& world, float radius) {
  std::vector<float> x;
  std::vector<float> y;
  world.for_each_agent([&](const AgentInfo& agent) {
    x.push_back(agent.body.position.x);
    y.push_back(agent.body.position.y);
  });
  PointGrid grid;
  grid.build(x, y, 2 * radius);
  float least = 2 * radius;
  for (std::uint32_t i = 0; i < x.size(); ++i) {
    grid.for_each_run(Box::around({x[i], y[i]}, 2 * radius), [&](PointGrid::Run run) {
      for (const std::uint32_t j : grid.order().subspan(run.begin, run.end - run.begin)) {
        if (j != i) least = std::min(least, distance({x[i], y[i]}, {x[j], y[j]}));
      }
    });
  }
  return 1 - least / (2 * radius);
}

}  // namespace drover
