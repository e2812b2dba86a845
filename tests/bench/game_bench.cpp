// What fog and projectiles cost.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cstring>

#include "common/geometry/trigonometry.h"
#include "server/sim/core/random.h"
#include "tests/support/rig.h"
#include "tests/support/workloads.h"

namespace drover {
namespace {

/// All that the server does for 100 clients among the 10,000 agents of the Load workload, on one thread. The players
/// are in teams of the first argument's size, and each team has two wolves for each player. The second is fog. The
/// third widens the view to the whole world, which is about what a team of 50 sees.
void serving_teams(benchmark::State& state) {
  constexpr std::int64_t kClients = 100;
  const std::int64_t teams = kClients / state.range(0);
  std::string toml = load_workload(10'000);
  toml.insert(toml.find("[player]"), state.range(1) != 0 ? "fog = true\n" : "");
  toml.insert(toml.find("max_speed = 6"), "sight = 10\n");
  if (state.range(2) != 0) toml.insert(toml.find("[player]") + std::strlen("[player]"), "\nview_radius = 500");
  Rig rig(toml, {.threads = 1});
  std::vector<Peer*> peers;
  for (std::int64_t i = 0; i < kClients; ++i) {
    peers.push_back(&rig.connect({.input_rate = 20}, {.latency_ms = 50, .loss_percent = 2}));
    peers.back()->session.move_at(direction_of(static_cast<float>(i)) * 8);
    peers.back()->checks_snapshots = false;
  }
  rig.run(1);
  const AgentId last_wolf = 10'000;
  for (AgentId i = 0; const Body& player : rig.world().players()) {
    rig.world().apply(SetTeam{{.agents = {player.id, last_wolf - 2 * i, last_wolf - 2 * i - 1}}, 1 + i % teams});
    ++i;
  }
  rig.run(3);

  const auto updates = [&] {
    double sum = 0;
    for (const Peer* peer : peers) sum += static_cast<double>(peer->session.counters().agent_states);
    return sum;
  };
  const double before = updates();
  while (state.KeepRunning()) {
    rig.serving_time = {};
    rig.run(1);
    state.SetIterationTime(to_seconds(rig.serving_time));
  }
  state.counters["per_update"] = {updates() - before, benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
  state.counters["updates"] = {(updates() - before) / (20 * kClients), benchmark::Counter::kAvgIterations};
}
BENCHMARK(serving_teams)
    ->ArgNames({"team", "fog", "wide"})
    ->ArgsProduct({{1, 5, 50}, {0, 1}, {0}})
    ->Args({50, 0, 1})
    ->Iterations(8)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);

/// One tick at 60 Hz, on one thread, of 5,000 arrows at 40 m/s among 5,000 wandering targets, in a square of 300 m.
/// An arrow that hits or expires is replaced at once.
void projectiles(benchmark::State& state) {
  constexpr std::uint32_t kArrows = 5000;
  World world = world_from(R"(
    world = { size = [300, 300], tick_rate = 60 }
    kinds.target = { team = 2, max_speed = 3, behaviors = [{ type = "wander" }] }
    kinds.arrow = { team = 1, radius = 0.1, max_speed = 40, contacts = ["enemy", "walls"], lifetime = 2 }
    spawns = [{ kind = "target", count = 5000 }])");
  const KindId arrow = world.kind_named("arrow", "kind");
  const Random random(1, Random::Use::kPlacement, kNoAgent);
  std::uint64_t draws = 0;
  double touches = 0;
  while (state.KeepRunning()) {
    while (world.population(arrow) < kArrows) {
      const Vec2 at = random.pair(++draws) * 300;
      world.apply(Spawn{{.kind = {"arrow"}, .at = at, .velocity = direction_of(at.x) * 40}});
    }
    world.clear_events();
    world.step();
    Selection spent{.skip_dead = true};
    for (const Event& event : world.events()) {
      if (const auto* touched = std::get_if<Touched>(&event)) spent.agents.push_back(touched->agent);
    }
    touches += static_cast<double>(spent.agents.size());
    if (!spent.agents.empty()) world.apply(Despawn{spent});
  }
  state.SetLabel(fmt::format("{:.0f} hits a tick", touches / static_cast<double>(state.iterations())));
}
BENCHMARK(projectiles)->Iterations(600)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace drover
