#include "server/service/load_shedder.h"

#include <gmock/gmock.h>

namespace drover {
namespace {

using namespace std::chrono_literals;

/// A server of 20 frames a second, in virtual time. A client's cost shows from the window after the one it joins in.
struct ModelServer {
  void run(Duration span) {
    for (const Time end = sample.now + span; sample.now < end;) {
      const Duration window = shedder.window_end(20) - sample.now;
      const auto spend = [&](Duration& busy, double fixed, double each) {
        const double load = fixed + each * static_cast<double>(sample.clients) / shedder.stride();
        busy += from_seconds(to_seconds(window) * std::min(load, 1.));
        peak = std::max(peak, load);
      };
      spend(sample.busy.world, fixed_load.world, client_load.world);
      spend(sample.busy.replication, fixed_load.replication, client_load.replication);
      spend(sample.busy.sockets, fixed_load.sockets, client_load.sockets);
      const std::size_t admitted = std::min(waiting, shedder.allowance());
      waiting -= admitted;
      sample.clients += admitted;
      sample.now += window;
      shedder.record(sample);
    }
  }

  ByThread<double> fixed_load;
  ByThread<double> client_load;
  std::size_t waiting = 0;
  LoadShedder::Sample sample;
  LoadShedder shedder{sample};
  double peak = 0;  ///< The highest load that any thread has had.
};

TEST(LoadShedder, AdmitsARushUpToWhatTheBusiestThreadHoldsAndNeverOvershoots) {
  for (const auto thread : {&ByThread<double>::world, &ByThread<double>::replication, &ByThread<double>::sockets}) {
    for (const double capacity : {300., 2000.}) {
      ModelServer server{.fixed_load = {0.3, 0.05, 0}, .waiting = 4000};
      server.client_load.*thread = (1 - server.fixed_load.*thread) / capacity;
      server.run(3s);
      EXPECT_GT(static_cast<double>(server.sample.clients), 0.75 * capacity);
      server.run(60s);
      EXPECT_LT(server.peak, 0.95) << capacity;
      EXPECT_EQ(server.shedder.stride(), 1);
    }
  }
}

TEST(LoadShedder, LetsAThousandIntoAnIdleServerWithinASecond) {
  ModelServer server{.waiting = 1000};
  server.run(1s);
  EXPECT_EQ(server.waiting, 0);
}

TEST(LoadShedder, ActsWithinHalfASecondAndLetsGoAsQuickly) {
  for (const auto thread : {&ByThread<double>::world, &ByThread<double>::replication, &ByThread<double>::sockets}) {
    ModelServer server{.fixed_load = {0.5, 0.5, 0.5}};
    server.run(2s);
    EXPECT_FALSE(server.shedder.is_overloaded());
    server.fixed_load.*thread = 1;
    server.run(100ms);
    EXPECT_EQ(server.shedder.allowance(), 0);
    EXPECT_FALSE(server.shedder.is_overloaded()) << "one stall is no overload";
    server.run(400ms);
    EXPECT_TRUE(server.shedder.is_overloaded());
    server.run(10s);
    server.fixed_load = {0.5, 0.1, 0.1};
    server.run(500ms);
    EXPECT_FALSE(server.shedder.is_overloaded());
    EXPECT_GT(server.shedder.allowance(), 0);
  }
}

TEST(LoadShedder, ShedsAtMostThreeFramesInFourAndNoneThatCostLittle) {
  for (const auto& [each, stride] : {std::pair(0.02, 4), std::pair(0.0001, 1)}) {
    ModelServer server{.fixed_load = {.world = 1.2}, .client_load = {.replication = each}};
    server.sample.clients = 50;
    server.run(3s);
    EXPECT_TRUE(server.shedder.is_overloaded());
    EXPECT_EQ(server.shedder.stride(), stride);
  }
}

TEST(LoadShedder, HoldsTheStrideThatKeepsTheSocketsUp) {
  ModelServer server{.client_load = {.sockets = 0.012}};
  server.sample.clients = 100;
  server.run(2s);
  for (int window = 0; window < 100; ++window) {
    server.run(100ms);
    ASSERT_EQ(server.shedder.stride(), 2);
  }
}

TEST(LoadShedder, MeasuresOverWholeFrames) {
  const LoadShedder shedder({});
  EXPECT_EQ(shedder.window_end(20), Time(100ms));
  EXPECT_EQ(shedder.window_end(25), Time(120ms));
  EXPECT_EQ(shedder.window_end(1), Time(1s));
}

}  // namespace
}  // namespace drover
