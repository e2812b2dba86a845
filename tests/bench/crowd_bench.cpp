#include <benchmark/benchmark.h>

#include <chrono>

#include <fmt/format.h>
#include "common/geometry/trigonometry.h"
#include "common/jobs/thread_pool.h"
#include "server/sim/world.h"
#include "tests/support/workloads.h"

namespace drover {
namespace {

/// Times the first 300 ticks, while all are still moving, and then runs on to see how it ends.
void crowd(benchmark::State& state) {
  const Definition definition = crowd_workload(100);
  World world(definition);
  float deepest = 0;
  const auto measure = [&] { deepest = std::max(deepest, deepest_overlap(world, 0.6F)); };
  while (state.KeepRunning()) {
    world.step();
    state.PauseTiming();
    measure();
    state.ResumeTiming();
  }
  for (; world.tick() < 4000; measure()) world.step();
  double arrived = 0;
  for (AgentId id = 1; id <= definition.spawns.size(); ++id) {
    arrived += distance(world.find(id).value().position, definition.spawns[id - 1].goal.value()) < 0.6F ? 1 : 0;
  }
  state.counters["per_agent_tick"] = {10'000,
                                      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  state.counters["arrived"] = arrived;
  state.SetLabel(fmt::format("hash {:016x}", world.hash()));
  state.counters["overlap_percent"] = 100 * deepest;
}
BENCHMARK(crowd)->Iterations(300)->Unit(benchmark::kMillisecond);

/// A minute of 10,000 agents chasing 50 players, who run at full speed and turn when a wall stops them.
void maze_chase(benchmark::State& state) {
  const std::atomic<bool> never = false;
  World world(maze_workload(10'000), {.parallel_for = make_parallel_for(static_cast<int>(state.range(0)), never)});
  std::vector<float> courses(50);
  for (std::size_t i = 0; i < courses.size(); ++i) world.apply(Join{});
  std::vector<double> tick_ms;
  while (state.KeepRunning()) {
    const auto began = std::chrono::steady_clock::now();
    for (const Body& player : world.players()) {
      float& course = courses[player.id % courses.size()];
      if (!world.arena().is_open(player.position, player.position + direction_of(course), 0.5F)) course += 2.4F;
      world.apply(MovePlayer{player.id, player.position + direction_of(course) * (8.F / 60)});
    }
    world.clear_events();
    world.step();
    tick_ms.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count());
  }
  std::ranges::sort(tick_ms);
  state.counters["p50_ms"] = tick_ms[tick_ms.size() / 2];
  state.counters["p99_ms"] = tick_ms[tick_ms.size() * 99 / 100];
}
BENCHMARK(maze_chase)
    ->ArgName("threads")
    ->Arg(1)
    ->Arg(2)
    ->Iterations(3600)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace drover
