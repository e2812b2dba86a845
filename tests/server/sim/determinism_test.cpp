// The same bits and the same events on any number of threads, in a world large enough for every threaded path.
#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "common/jobs/thread_pool.h"
#include "server/control/events.h"
#include "server/sim/state/revision.h"
#include "tests/server/sim/every_system.h"

namespace drover {
namespace {

struct RunRecord {
  std::vector<std::uint64_t> hashes;  ///< After each tick.
  std::vector<std::string> events;    ///< In order, as the wire carries them.
  std::set<std::size_t> event_types;
};

RunRecord record_run(int scale, int ticks, Execution execution) {
  World world(every_system_definition(scale), std::move(execution));
  RunRecord record;
  for (int tick = 0; tick < ticks; ++tick) {
    world.clear_events();
    step_with_commands(world);
    record.hashes.push_back(world.hash());
    for (const Event& event : world.events()) {
      record.events.push_back(to_wire(event, world).value_or(v1::Event()).SerializeAsString());
      record.event_types.insert(event.index());
    }
  }
  return record;
}

TEST(Determinism, FortyThousandAgentsGiveTheSameHashesAndEventsOnAnyThreadCountAndSimdWidth) {
  constexpr int kScale = 1000;
  constexpr int kTicks = 45;
  const std::atomic<bool> never = false;
  const RunRecord expected = record_run(kScale, kTicks, {.simd = Simd::kScalar});
  for (const Event& event : std::vector<Event>{Spawned{}, Despawned{}, Contact{}, Stuck{}, Arrived{},
                                               ObstaclesChanged{}, StateChanged{}, ZoneCrossed{}})
    EXPECT_TRUE(expected.event_types.contains(event.index())) << "the scenario causes no event " << event.index();

  for (const int threads : {2, 5}) {
    const RunRecord actual = record_run(kScale, kTicks, {.parallel_for = make_parallel_for(threads, never)});
    EXPECT_EQ(actual.hashes, expected.hashes) << threads << " threads";
    EXPECT_TRUE(actual.events == expected.events) << threads << " threads";
  }
}

/// A recording can be verified only by a simulation that gives the same hashes, and only the revision says so.
TEST(Determinism, TheHashIsThatOfItsRevision) {
  std::ostringstream line;
  line << '\n' << kSimulationRevision << ' ' << std::hex << record_run(10, 200, {}).hashes.back() << '\n';
  EXPECT_TRUE(read_text(source_folder() / "tests/vectors/state-hashes.txt").ends_with(line.str()))
      << "The hash has changed. If it is meant to, raise kSimulationRevision and append the new line. It is now:"
      << line.str();
}

}  // namespace
}  // namespace drover
