// What checkpoints and the store cost.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "server/game/opening.h"
#include "tests/support/process.h"
#include "tests/support/rig.h"
#include "tests/support/workloads.h"

namespace drover {
namespace {

double milliseconds_taken(const std::function<void()>& work) {
  const Time began = Clock::now();
  work();
  return to_seconds(Clock::now() - began) * 1000;
}

/// The Load workload with 100,000 agents, on one thread, and a store of the argument's number of keys, ten of which
/// change between checkpoints. Each counter is in milliseconds.
void checkpoints(benchmark::State& state) {
  const TemporaryFolder folder;
  const StateOptions options{.file = folder.path("state.db"), .interval = std::chrono::hours(1)};
  const Scenario scenario = parse_scenario("load.toml", load_workload(100'000));
  GameSettings settings;
  std::unique_ptr<Match> match = open_saved_match(scenario, options, {}, settings);
  match->start(settings.store);
  for (std::int64_t key = 0; key < state.range(0); ++key)
    settings.store->set(fmt::format("account:{}", key), R"({"gold":0})");
  settings.checkpointer->finish(*match);

  const double held_before_s = settings.checkpointer->status().held_tick_s;
  double tick_ms = 0;
  double checkpoint_ms = 0;
  for (std::int64_t round = 0; state.KeepRunning(); ++round) {
    tick_ms +=
        milliseconds_taken([&] {
          for (int tick = 0; tick < 10; ++tick) {
            match->step();
            settings.store->set(fmt::format("account:{}", tick * 99'991), fmt::format(R"({{"gold":{}}})", round + 1));
          }
        }) /
        10;
    checkpoint_ms += milliseconds_taken([&] { settings.checkpointer->finish(*match); });
  }
  const auto mean = [](double total) { return benchmark::Counter(total, benchmark::Counter::kAvgIterations); };
  state.counters["tick"] = mean(tick_ms);
  state.counters["held"] = mean((settings.checkpointer->status().held_tick_s - held_before_s) * 1000);
  state.counters["checkpoint"] = mean(checkpoint_ms);
  state.SetLabel(fmt::format("{:.1f} MB", static_cast<double>(settings.checkpointer->status().bytes) / 1e6));

  settings = {};
  state.counters["restore"] = milliseconds_taken([&] { match = open_saved_match(scenario, options, {}, settings); });
}
BENCHMARK(checkpoints)->ArgName("keys")->Arg(0)->Arg(1'000'000)->Iterations(20)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace drover
