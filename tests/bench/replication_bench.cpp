#include <benchmark/benchmark.h>

#include "common/geometry/trigonometry.h"
#include "server/control/capture.h"
#include "tests/support/rig.h"
#include "tests/support/workloads.h"

namespace drover {
namespace {

/// All that the server does for 100 clients of the Stream workload, on one thread: making the frame, interest,
/// encoding, sealing, and taking in acknowledgements and inputs. Only the world's own step is left out.
void serving(benchmark::State& state) {
  Rig rig(stream_workload(10'000), {.threads = 1});
  std::vector<Peer*> peers(100);
  for (std::size_t i = 0; i < peers.size(); ++i) {
    peers[i] = &rig.connect({.input_rate = 20}, {.latency_ms = 50, .loss_percent = 2});
    peers[i]->session.move_at(direction_of(static_cast<float>(i)) * 8);
    peers[i]->checks_snapshots = false;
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
BENCHMARK(serving)->Iterations(30)->UseManualTime()->Unit(benchmark::kMillisecond);

/// The part of that which lies between a frame and each client's bytes: the index, interest, deltas, packing and
/// acknowledgements. Those come three or four frames late, and one frame in fifty is lost. The argument is each
/// client's budget.
void interest_and_encoding(benchmark::State& state) {
  constexpr std::uint32_t kClients = 100;
  World world = world_from(stream_workload(10'000));
  History history(ReplicationSettings{}.history_bytes, 1);
  SharedDeltas shared;
  Time now;
  std::vector<DeltaEncoder> feeds(kClients, DeltaEncoder(static_cast<double>(state.range(0)), 20, now));
  for (std::uint32_t i = 0; i < kClients; ++i) world.apply(Join{});
  double updates = 0;

  while (state.KeepRunning()) {
    for (const Body& player : world.players()) {
      world.apply(MovePlayer{player.id, player.position + direction_of(static_cast<float>(player.id)) * 0.4F});
    }
    for (int tick = 0; tick < 3; ++tick) world.step();
    now += std::chrono::milliseconds(50);
    const auto frame = std::make_shared<Frame>();
    capture(world, {}, *frame);
    const ServerTiming timing{.heard_until = now};
    const Time began = Clock::now();
    history.push(frame);
    shared.prepare(history, 60, {});
    const auto view_of = [&](std::uint32_t i) {
      return View{history.newest().players[i].position, 45, history.newest().players[i].id};
    };
    v1::Ack ack;
    ack.add_parts(~0ULL);
    for (std::uint32_t i = 0; i < kClients; ++i) {
      ack.set_frame(static_cast<std::uint32_t>(history.number()) - 3 - i % 2);
      if ((ack.frame() + i) % 50 != 0) feeds[i].acknowledge(ack, now, timing);
      updates -= feeds[i].write({history, shared, timing, view_of(i), now}).deferred;
    }
    state.SetIterationTime(to_seconds(Clock::now() - began));
    for (std::uint32_t i = 0; i < kClients; ++i)
      history.for_each_in(view_of(i), [&](std::uint32_t /*slot*/, float /*squared*/) { ++updates; });
  }
  state.counters["per_update"] = {updates, benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
}
BENCHMARK(interest_and_encoding)
    ->Arg(64'000)
    ->Arg(16'000)
    ->Arg(12'000)
    ->Arg(8000)
    ->Arg(4000)
    ->Iterations(600)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace drover
