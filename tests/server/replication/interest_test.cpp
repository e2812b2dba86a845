// What each client is sent, and what that costs.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/rig.h"
#include "tests/support/workloads.h"

namespace drover {
namespace {

using testing::ElementsAre;

/// Players join at (100, 100), and see 45 m.
std::string meadow(const std::string& more) { return "[world]\nsize = [200, 200]\n[kinds.rock]\n" + more; }

std::string rock_at(double x) { return fmt::format("[[spawns]]\nkind = \"rock\"\nat = [{}, 100]\n", x); }

double bytes_per_second(Rig& rig, const Peer& peer, double seconds) {
  const std::uint64_t before = peer.session.counters().snapshot_bytes;
  rig.run(seconds);
  return static_cast<double>(peer.session.counters().snapshot_bytes - before) / seconds;
}

TEST(PlainSnapshots, HoldAllThatIsInViewOrTheNearestAndSaySo) {
  Rig rig(meadow(rock_at(130) + rock_at(145.1) + rock_at(90) + rock_at(55.1)), {.settings = {.max_plain_agents = 4}});
  const Peer& peer = rig.connect({.compact = false});
  const auto is_cut = [&] {
    v1::ServerMessage message;
    while (!message.has_snapshot()) {
      rig.tick();
      if (!rig.sent.messages.empty()) message.ParseFromString(rig.sent.messages.back().bytes);
    }
    return message.snapshot().agents().cut();
  };
  EXPECT_FALSE(is_cut());
  EXPECT_THAT(peer.ids_in_view(), ElementsAre(1, 3, 4, 5));
  rig.world().apply(Spawn{{.kind = {"rock"}, .at = Vec2{100, 120}}});
  EXPECT_TRUE(is_cut());
  EXPECT_THAT(peer.ids_in_view(), ElementsAre(1, 3, 5, 6));
  EXPECT_EQ(peer.wrong_states, 0);
}

TEST(Interest, NothingFlickersAtTheEdgeAndLeavingIsToldFromDying) {
  Rig rig(meadow(rock_at(145.5) + rock_at(110)));
  Peer& peer = rig.connect();
  const auto go_to = [&](float x) {
    peer.session.move_to({x, 100});
    rig.run(1);
  };
  go_to(100);
  EXPECT_THAT(peer.ids_in_view(), ElementsAre(2, 3));
  for (const float x : {101.F, 99.F, 101.F, 99.F}) go_to(x);
  EXPECT_THAT(peer.ids_in_view(), ElementsAre(1, 2, 3));
  EXPECT_TRUE(peer.removals.empty());

  go_to(97);
  rig.world().apply(Despawn{2});
  rig.world().apply(Spawn{{.kind = {"rock"}, .at = Vec2{110, 100}}});  // in the same slot and place
  rig.run(1);
  EXPECT_THAT(peer.ids_in_view(), ElementsAre(3, 4));
  EXPECT_THAT(peer.removals, ElementsAre(testing::FieldsAre(1, false), testing::FieldsAre(2, true)));
}

TEST(Budget, AgentsAtRestCostNextToNothing) {
  Rig rig(meadow("[[spawns]]\nkind = \"rock\"\ncount = 5000\narea = [80, 80, 40, 40]"));
  const Peer& peer = rig.connect({}, {.latency_ms = 40});
  rig.run(5);
  EXPECT_EQ(peer.ids_in_view().size(), 5001);
  EXPECT_LT(bytes_per_second(rig, peer, 2), 20 * 80) << "little more than the headers";
}

TEST(Budget, AWholeNewViewComesAtOnce) {
  Rig rig(meadow("[[spawns]]\nkind = \"rock\"\ncount = 2500\narea = [70, 70, 60, 60]"));
  const Peer& peer = rig.connect();
  rig.run(1);
  EXPECT_EQ(peer.ids_in_view().size(), 2501);
  EXPECT_EQ(peer.session.counters().deferred, 0);
}

TEST(Budget, AFlockCostsUnderSeventeenBitsAnUpdateWithNothingDeferred) {
  Rig rig(stream_workload(4000));
  std::vector<Peer*> peers(12);
  for (Peer*& peer : peers) peer = &rig.connect({.input_rate = 20}, {.latency_ms = 50, .loss_percent = 2});
  rig.run(15);
  SessionCounters total;
  for (const Peer* peer : peers) {
    total.snapshot_bytes += peer->session.counters().snapshot_bytes;
    total.agent_states += peer->session.counters().agent_states;
    EXPECT_EQ(peer->session.counters().deferred, 0);
    EXPECT_EQ(peer->wrong_states, 0);
  }
  EXPECT_LT(8. * static_cast<double>(total.snapshot_bytes) / static_cast<double>(total.agent_states), 17);
}

TEST(Budget, InACrushTheNearAndTheHuntersComeFirstAndNobodyStarves) {
  // All are slow enough to stay where they start: 20 near, 20 hunters further off, and 20,000 in between and beyond.
  Rig rig(R"([world]
size = [200, 200]
tick_rate = 20
[kinds.idler]
max_speed = 0.2
behaviors = [{ type = "wander" }]
[kinds.hunter]
max_speed = 0.2
behaviors = [{ type = "seek", target = "player" }]
[[spawns]]
kind = "idler"
count = 20
area = [99.5, 99.5, 1, 1]
[[spawns]]
kind = "hunter"
count = 20
area = [106, 99, 1, 2]
[[spawns]]
kind = "idler"
count = 20000
area = [72, 72, 56, 56]
)");
  Peer& peer = rig.connect({}, {.latency_ms = 30});
  rig.run(2);
  peer.updates.clear();
  EXPECT_THAT(bytes_per_second(rig, peer, 10), testing::AllOf(testing::Le(64'000 * 1.03), testing::Ge(50'000)));
  ASSERT_EQ(peer.updates.size(), 20'041);
  for (std::uint32_t id = 1; id <= 40; ++id) EXPECT_EQ(peer.updates[id], 200) << id;
  EXPECT_EQ(peer.wrong_states, 0);
  EXPECT_GT(peer.session.counters().deferred, 0);
}

TEST(Budget, ACrowdBeyondTheSeatsLosesItsFarthest) {
  Rig rig(meadow("[[spawns]]\nkind = \"rock\"\ncount = 40000\narea = [70, 70, 60, 60]\n" + rock_at(101)),
          {.settings = {.client_budget = 1'000'000}});
  const Peer& peer = rig.connect();
  rig.run(3);
  EXPECT_THAT(peer.ids_in_view().size(), testing::AllOf(testing::Ge(28'000), testing::Le(32'768)));
  EXPECT_TRUE(peer.ids_in_view().contains(40'001));
  EXPECT_TRUE(peer.ids_in_view().contains(peer.id()));
  EXPECT_EQ(peer.wrong_states, 0);
}

TEST(Budget, ShrinksUnderCongestionButNotUnderRadioLossAndRecovers) {
  const std::string swarm =
      "[world]\nsize = [60, 60]\ntick_rate = 20\n[kinds.gnat]\nbehaviors = [{ type = \"jitter\" }]\n[[spawns]]\nkind = "
      "\"gnat\"\ncount = 4000";
  Rig rig(swarm);
  Peer& peer = rig.connect({}, {.latency_ms = 30});
  const auto rate_under = [&](const Impairment& impairment, double seconds) {
    peer.set_impairment(impairment);
    rig.run(seconds);
    return bytes_per_second(rig, peer, 2) / (1 - impairment.loss_percent / 100);
  };
  EXPECT_GT(rate_under({.latency_ms = 30, .jitter_ms = 20, .loss_percent = 5}, 5), 55'000);
  EXPECT_LT(rate_under({.latency_ms = 250}, 3), 20'000) << "a queue has built up";
  EXPECT_GT(rate_under({.latency_ms = 30}, 12), 55'000);
  EXPECT_LT(rate_under({.latency_ms = 30, .loss_percent = 40}, 4), 30'000);
  EXPECT_GT(rate_under({.latency_ms = 30}, 12), 55'000);
}

TEST(Budget, DoesNotShrinkForDelayOrLossThatTheServerItselfCaused) {
  Rig rig(R"(world = { size = [60, 60], tick_rate = 20 }
             kinds.gnat.behaviors = [{ type = "jitter" }]
             spawns = [{ kind = "gnat", count = 4000 }])");
  Peer& peer = rig.connect({}, {.latency_ms = 30});
  rig.run(3);
  for (const Impairment& seeming : {Impairment{.latency_ms = 250}, Impairment{.latency_ms = 30, .loss_percent = 40}}) {
    peer.set_impairment(seeming);
    std::size_t sent = 0;
    rig.run(5, [&] {
      rig.injected.held_up = true;
      for (const Datagram& datagram : rig.sent.datagrams) sent += datagram.bytes.size();
      for (const SocketMessage& message : rig.sent.messages) sent += message.bytes.size();
    });
    EXPECT_GT(sent, 5 * 55'000);
  }
}

TEST(Budget, ThatIsALittleShortStillSendsEveryAgentEveryFewFrames) {
  Rig rig(R"(world = { size = [60, 60], tick_rate = 20 }
             kinds.walker.behaviors = [{ type = "wander" }]
             spawns = [{ kind = "walker", count = 1000 }])",
          {.settings = {.client_budget = 20'000}});
  Peer& peer = rig.connect();
  rig.run(4);
  peer.updates.clear();
  EXPECT_LE(bytes_per_second(rig, peer, 6), 20'000 * 1.03);
  EXPECT_EQ(peer.updates.at(peer.id()), 120);
  ASSERT_EQ(peer.updates.size(), 1001);
  const auto fewest = std::ranges::min_element(peer.updates, {}, [](const auto& entry) { return entry.second; });
  EXPECT_THAT(fewest->second, testing::AllOf(testing::Ge(39), testing::Lt(120)));
  EXPECT_EQ(peer.wrong_states, 0);
}

TEST(History, KeepsFewerFramesWhenTheyWouldPassItsBytes) {
  History history(10 * 1000 * sizeof(AgentState) + 100, 1);
  const auto frame = std::make_shared<Frame>(Frame{.agents = std::vector<AgentState>(1000)});
  for (int i = 0; i < 40; ++i) history.push(frame);
  EXPECT_NE(history.frame_at_age(9), nullptr);
  EXPECT_EQ(history.frame_at_age(10), nullptr);
}

TEST(Spectators, HaveNoBodyAndMoveACameraOfBoundedRadius) {
  Rig rig(meadow(rock_at(10) + rock_at(45) + rock_at(100)), {.settings = {.max_camera_radius = 30}});
  Peer& peer = rig.connect({.spectator = true});
  rig.run(1);
  EXPECT_EQ(peer.id(), 0);
  EXPECT_EQ(rig.world().agent_count(), 3);
  EXPECT_THAT(peer.ids_in_view(), ElementsAre(3));
  peer.session.look_at({10, 100}, 1e9F);
  rig.run(1);
  EXPECT_THAT(peer.ids_in_view(), ElementsAre(1));
}

TEST(Events, AStormOfCatchesIsCountedInFullWithoutBuryingTheClient) {
  Rig rig(meadow("[[spawns]]\nkind = \"rock\"\ncount = 5000\nat = [100, 100]"));
  const Peer& peer = rig.connect();
  rig.tick();
  EXPECT_LT(rig.sent.messages.size(), 1100);
  rig.run(1);
  EXPECT_EQ(peer.session.counters().catches, 5000);
}

}  // namespace
}  // namespace drover
