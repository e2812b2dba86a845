#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "common/jobs/thread_pool.h"
#include "server/scenario/scenario.h"
#include "tests/support/workloads.h"

namespace drover {
namespace {

/// A flock clumps as it runs, and cost follows neighbours, so the number of ticks is fixed.
constexpr int kTicks = 30;

void measure(benchmark::State& state, const std::string& toml, int threads) {
  const std::atomic<bool> never = false;
  World world = make_world(parse_scenario("workload", toml), {.parallel_for = make_parallel_for(threads, never)});
  while (state.KeepRunning()) world.step();
  state.counters["per_agent_tick"] = {static_cast<double>(world.agent_count()),
                                      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  state.SetLabel(fmt::format("hash {:016x}", world.hash()));
}

void flock(benchmark::State& state) {
  measure(state, flock_workload(static_cast<int>(state.range(0))), static_cast<int>(state.range(1)));
}
BENCHMARK(flock)
    ->ArgNames({"agents", "threads"})
    ->ArgsProduct({{100'000, 1'000'000}, {1, 2}})
    ->Iterations(kTicks)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

void town(benchmark::State& state) {
  measure(state, town_workload(50'000, fmt::format("steering_rate = {}", state.range(0))),
          static_cast<int>(state.range(1)));
}
BENCHMARK(town)
    ->ArgNames({"steering_rate", "threads"})
    ->Args({60, 1})
    ->Args({60, 2})
    ->Args({20, 1})
    ->Iterations(std::int64_t{4} * kTicks)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

void town_without_walls(benchmark::State& state) { measure(state, load_workload(50'000), 1); }
BENCHMARK(town_without_walls)->Iterations(std::int64_t{4} * kTicks)->UseRealTime()->Unit(benchmark::kMillisecond);

/// Every agent repels every other within range, at one density: the cost of each should not grow with their number.
void mutual_repulsion(benchmark::State& state) {
  measure(state,
          fmt::format(R"(world.size = [{0}, {0}]
fields.crowd = {{ type = "repel", from = "unit" }}
kinds.unit.behaviors = [{{ type = "field", fields = ["crowd"] }}]
spawns = [{{ kind = "unit", count = {1} }}])",
                      4 * std::sqrt(static_cast<double>(state.range(0))), state.range(0)),
          1);
}
BENCHMARK(mutual_repulsion)
    ->ArgName("agents")
    ->Arg(10'000)
    ->Arg(100'000)
    ->Iterations(kTicks)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace drover
