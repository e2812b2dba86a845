#include <benchmark/benchmark.h>

#include "common/geometry/trigonometry.h"
#include "tests/support/rig.h"
#include "tests/support/workloads.h"

namespace drover {
namespace {

/// All that the server does for 100 clients of the Stream workload, on one thread: making the frame, interest,
/// encoding, sealing, and taking in acknowledgements and inputs. Only the world's own step is left out.
void stream(benchmark::State& state) {
  Rig rig(stream_workload(10'000));
  std::vector<Peer*> peers(100);
  for (std::size_t i = 0; i < peers.size(); ++i) {
    peers[i] = &rig.connect({.input_rate = 20}, {.latency_ms = 50, .loss_percent = 2});
    peers[i]->session.move_at(direction_of(static_cast<float>(i)) * 8);
    peers[i]->checks = false;
  }
  const auto total = [&](std::uint64_t SessionCounters::* counter) {
    double sum = 0;
    for (const Peer* peer : peers) sum += static_cast<double>(peer->session.counters().*counter);
    return sum;
  };
  while (state.KeepRunning()) {
    rig.serving_time = {};
    rig.run(1);
    state.SetIterationTime(to_seconds(rig.serving_time));
  }
  const double updates = total(&SessionCounters::agent_states);
  state.counters["per_update"] = {updates, benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
  state.counters["bits_per_update"] = 8 * total(&SessionCounters::snapshot_bytes) / updates;
  state.counters["deferred"] = total(&SessionCounters::deferred);
}
BENCHMARK(stream)->Iterations(30)->UseManualTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace drover
