// Long runs in virtual time, on networks far worse than any real one.
#include <gtest/gtest.h>

#include "common/geometry/trigonometry.h"
#include "tests/support/agents.h"
#include "tests/support/rig.h"

namespace drover {
namespace {

constexpr const char* kBusyWorld = R"(
[world]
size = [60, 60]
edges = "wrap"
tick_rate = 20
[player]
view_radius = 20
[kinds.walker]
behaviors = [{ type = "wander" }]
[kinds.watcher]
behaviors = [{ type = "face", target = "player" }]
[[spawns]]
kind = "walker"
count = 20
[[spawns]]
kind = "watcher"
count = 5
)";

/// Spawns, kills and knocks agents at random, and steers the client.
class Churn {
 public:
  Churn(Rig& rig, Peer& peer) : rig_(rig), peer_(peer), random_(rig.seed()) {}

  void operator()() {
    World& world = rig_.world();
    const AgentInfo chosen = agents_of(world)[random_() % world.agent_count()];
    const Vec2 way = direction_of(static_cast<float>(random_() % 628) / 100);
    const auto what = random_() % 20;
    if (what == 0 && chosen.kind != kPlayerKind) {
      world.apply(Despawn{chosen.body.id});
      world.apply(Spawn{{.kind = {world.kind(chosen.kind).name}}});
    }
    if (what == 1) world.apply(Impulse{chosen.body.id, way * 40});
    if (what == 2) peer_.session.move_at(way * 8);
  }

 private:
  Rig& rig_;
  Peer& peer_;
  std::minstd_rand random_;
};

/// The client's replica holds no agent twice, and none long after the server has stopped sending it.
void expect_no_stale_agent(const Peer& peer) {
  const std::multiset<std::uint32_t> ids = peer.ids_in_view();
  ASSERT_EQ(std::ranges::adjacent_find(ids), ids.end());
  const Replica& replica = peer.epoch().replica;
  for (const std::uint32_t id : ids) ASSERT_LT(replica.newest_frame() - peer.last_updates.at(id), 100);
}

/// Once the network is good, the client has just what is in view.
void expect_to_settle(Rig& rig, Peer& peer) {
  peer.set_impairment({});
  rig.run(8);
  const std::multiset<std::uint32_t> ids = peer.ids_in_view();
  const Vec2 center = rig.world().find(peer.id()).value().position;
  for (const std::uint32_t id : ids) EXPECT_LT(distance(rig.world().find(id).value().position, center), 21.02F);
  for (const AgentInfo& agent : agents_of(rig.world())) {
    const Body& body = agent.body;
    EXPECT_TRUE(ids.contains(body.id) || distance(body.position, center) > 19.98F);
  }
  EXPECT_EQ(peer.wrong_states, 0);
  EXPECT_EQ(peer.session.counters().decode_errors, 0);
  EXPECT_FALSE(peer.session.goodbye());
}

using BadNetwork = testing::TestWithParam<std::uint32_t>;
INSTANTIATE_TEST_SUITE_P(, BadNetwork, testing::Range(1U, 13U));

TEST_P(BadNetwork, AnHourOfLossRepeatsAndReorderingLeavesNoWrongStateAndNoStaleAgent) {
  // At the longer delays baselines grow too old, and at the shorter ones they are used; both must be right.
  const double latency_ms = std::array{1000, 500, 150}.at(GetParam() % 3);
  Rig rig(kBusyWorld, {.seed = GetParam()});
  Peer& peer = rig.connect(
      {.input_rate = 20},
      {.latency_ms = latency_ms, .jitter_ms = latency_ms * 0.8, .loss_percent = 25, .duplicate_percent = 25});
  Churn churn(rig, peer);
  rig.run(15, std::ref(churn));
  int seconds_on_udp = 0;
  for (int second = 1; second <= 3600; ++second) {
    if (second % 700 == 0) rig.game().replace_match(match_from(kBusyWorld));
    rig.run(1, std::ref(churn));
    ASSERT_NO_FATAL_FAILURE(expect_no_stale_agent(peer)) << "at second " << second;
    seconds_on_udp += peer.session.uses_udp() ? 1 : 0;
  }
  EXPECT_EQ(peer.epoch().number, 6);
  EXPECT_GT(peer.session.counters().snapshots, 3600 * 12);
  EXPECT_GT(seconds_on_udp, 3000);
  expect_to_settle(rig, peer);
}

TEST(Counters, AllWrapWithoutAHitch) {
  // Frames, epochs, input sequences, and the millisecond and microsecond clocks each pass 2^32 within this run.
  const Time start = Time(std::chrono::milliseconds(1LL << 32U)) - std::chrono::seconds(10);
  Rig rig(kBusyWorld, {.first_frame = (1ULL << 32U) - 150, .start = start, .game = {.first_epoch = ~0U}});
  Peer& peer = rig.connect({.input_rate = 20}, {.latency_ms = 50, .jitter_ms = 30, .loss_percent = 5});
  rig.run(2);
  // A client may number its inputs from anywhere within half the range of the last.
  for (const std::uint32_t sequence : {0x7000'0000U, 0xe000'0000U}) {
    v1::ClientMessage message;
    message.mutable_input()->set_sequence(sequence);
    message.mutable_input()->mutable_position();
    rig.injected.events.push_back(
        {peer.connection, SocketEvent::What::kMessage, message.SerializeAsString(), rig.now()});
  }
  Churn churn(rig, peer);
  rig.run(15, std::ref(churn));
  EXPECT_LT(static_cast<std::uint32_t>(peer.epoch().replica.newest_frame()), 300);
  EXPECT_GT(peer.session.counters().snapshots, 300);
  EXPECT_NEAR(peer.epoch().timeline.round_trip_s(), 0.15, 0.06);
  EXPECT_NEAR(peer.epoch().timeline.delay_s(), 0.15, 0.1);
  EXPECT_LT(peer.epoch().prediction.unacknowledged().size(), 10);

  rig.game().replace_match(match_from(kBusyWorld));
  rig.run(2);
  EXPECT_EQ(peer.epoch().number, 1);
  expect_to_settle(rig, peer);
}

TEST(Counters, PredictionFollowsItsSequenceAcrossTheWrap) {
  const WorldInfo world{.kinds = {{.radius = 0.5F, .max_speed = 8}}, .arena = Arena({100, 100}, Edges::kWall)};
  Prediction prediction(world, {50, 50}, ~0U - 1);
  for (int i = 0; i < 4; ++i) {
    prediction.advance({0.25F, 0}, 0.1F);
    prediction.commit({});
  }
  EXPECT_EQ(prediction.reconcile(0, {50.5F, 50}), 0);
  EXPECT_EQ(prediction.unacknowledged().size(), 2);
}

}  // namespace
}  // namespace drover
