// The parts of the tick loop that need no clock.
#include <gtest/gtest.h>

#include "common/jobs/cpu_quota.h"
#include "common/jobs/thread_pool.h"
#include "server/service/pacer.h"
#include "server/service/status.h"
#include "tests/support/process.h"

namespace drover {
namespace {

using namespace std::chrono_literals;

TEST(Pacer, KeepsBothRatesExactlyOverADay) {
  Pacer pacer(60, 25, {});
  int snapshots = 0;
  for (int tick = 0; tick < 60 * 86'400; ++tick) {
    snapshots += pacer.snapshot_is_due() ? 1 : 0;
    ASSERT_FALSE(pacer.finish_tick(pacer.due() + 16ms));
  }
  EXPECT_EQ(pacer.due(), Time(24h));
  EXPECT_EQ(snapshots, 25 * 86'400);
}

TEST(Pacer, CatchesUpAfterAShortStallAndDropsTimeAfterALongOne) {
  for (const auto& [stall, late_ticks] : {std::pair(105ms, 10), std::pair(60'000ms, 25)}) {
    Pacer pacer(100, 20, {});
    int late = 0;
    while (pacer.finish_tick(Time(stall))) ++late;
    EXPECT_EQ(late, late_ticks);
  }
}

TEST(Status, IsHealthyOnlyWhileTicksEndAndReplicationRuns) {
  Status status;
  EXPECT_EQ(status.health({}).status, 503);
  status.record(Status::Tick{.ended = Time(10s)});
  EXPECT_EQ(status.health(Time(11s)).status, 503);
  status.record(Status::Clients{.updated = Time(13s)});
  EXPECT_EQ(status.health(Time(11s)).status, 200);
  EXPECT_EQ(status.health(Time(14s)).status, 503);
}

TEST(Status, ReportsPercentilesOfTheLastTenSeconds) {
  Status status;
  status.record(GameStatus{.tick = 7});
  status.record(Status::Tick{.took = 5s, .late = true});
  for (int ms = 1; ms <= 100; ++ms) status.record(Status::Tick{.took = ms * 1ms, .ended = Time(ms * 100ms)});
  const std::string json = status.report().body;
  EXPECT_EQ(json_number(json, "tick"), 7);
  EXPECT_EQ(json_number(json, "late_ticks"), 1);
  EXPECT_EQ(json_number(json, "p50"), 50);
  EXPECT_EQ(json_number(json, "p99"), 99);
  EXPECT_EQ(json_number(json, "max"), 100);
}

TEST(ThreadPool, RunsEachJobOnceAndPassesOnAFailure) {
  const std::atomic<bool> never = false;
  const ParallelFor parallel_for = make_parallel_for(4, never);
  std::vector<int> runs(100);
  for (int round = 0; round < 500; ++round) parallel_for(runs.size(), [&](std::size_t i) { ++runs[i]; });
  EXPECT_EQ(runs, std::vector(100, 500));
  EXPECT_THROW(parallel_for(10, [&](std::size_t i) { ++runs.at(i * 50); }), std::out_of_range);
}

TEST(ThreadPool, StopsInMidBatchWhenAsked) {
  std::atomic<bool> stop = false;
  int jobs = 0;
  EXPECT_THROW(make_parallel_for(1, stop)(100, [&](std::size_t /*i*/) { stop = ++jobs == 3; }), Interrupted);
  EXPECT_EQ(jobs, 3);
}

TEST(CpuQuota, IsTheTightestOfTheCgroupAndThoseAboveIt) {
  const TemporaryFolder mount;
  std::ignore = mount.write("games.slice/cpu.max", "300000 100000\n");
  std::ignore = mount.write("games.slice/drover.service/cpu.max", "max 100000\n");
  std::ignore = mount.write("cpu/old/cpu.cfs_quota_us", "200000\n");
  std::ignore = mount.write("cpu/old/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cores_in_cgroups("0::/games.slice/drover.service\n", mount.path("")), 3);
  EXPECT_EQ(cores_in_cgroups("5:cpuset:/\n4:cpu,cpuacct:/old/inner\n", mount.path("")), 2);
  EXPECT_EQ(cores_in_cgroups("5:cpuset:/old\n0::/user.slice\n", mount.path("")), 0);
  std::ignore = mount.write("cpu.max", "100000 100000\n");
  EXPECT_EQ(cores_in_cgroups("0::/a/path/of/the/host\n", mount.path("")), 1);
}

TEST(CpuQuota, CountsTheWholeCoresOfAContainersQuota) {
  EXPECT_EQ(cores_in_quota("250000 100000"), 2);
  EXPECT_EQ(cores_in_quota("50000 100000"), 1);
  for (const char* unlimited : {"max 100000", "-1 100000", " "}) EXPECT_EQ(cores_in_quota(unlimited), 0);
}

}  // namespace
}  // namespace drover
