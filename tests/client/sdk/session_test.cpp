// Prediction, interpolation and the clock, against a real server in virtual time.
#include "client/sdk/endpoint.h"
#include "common/geometry/trigonometry.h"
#include "tests/support/matchers.h"
#include "tests/support/rig.h"

namespace drover {
namespace {

constexpr const char* kClutter = R"(
[world]
size = [24, 24]
[[obstacles]]
circle = { center = [6, 6], radius = 3 }
[[obstacles]]
wall = [[14, 4], [20, 10], [14, 9]]
[[obstacles]]
polygon = [[4, 15], [12, 16], [7, 21]]
)";

constexpr const char* kRunway =
    "[world]\nsize = [2000, 50]\n[player]\nspawn = [10, 25]\nview_radius = 2000\n[kinds.car]\n[[spawns]]\nkind = "
    "\"car\"\nat = [10, 10]\nvelocity = [5, 0]";

TEST(Prediction, AnHonestClientIsNeverCorrected) {
  for (const char* scenario : {kClutter, "[world]\nsize = [24, 24]\nedges = \"wrap\""}) {
    Rig rig(scenario);
    Peer& peer = rig.connect({}, {.latency_ms = 75});
    rig.run(2);
    peer.set_impairment({.latency_ms = 75, .jitter_ms = 40, .loss_percent = 15, .duplicate_percent = 10});
    std::minstd_rand random(1);
    for (int turn = 0; turn < 200; ++turn) {
      peer.session.move_at(direction_of(static_cast<float>(random() % 628) / 100) * 100);
      rig.run(1.5);
    }
    peer.session.move_at({});
    rig.run(1);
    EXPECT_EQ(peer.session.counters().corrections, 0);
    EXPECT_EQ(peer.epoch().prediction.position(), rig.world().find(peer.id()).value().position);
  }
}

TEST(Prediction, MovesAtOnceAndSurvivesAStallOfUpToAQuarterSecond) {
  Rig rig(kRunway);
  Peer& peer = rig.connect({.udp = false}, {.latency_ms = 100});
  rig.run(1);
  peer.session.move_at({8, 0});
  rig.run(0.05);
  EXPECT_NEAR(peer.epoch().prediction.position().x, 10.4, 0.01);
  EXPECT_EQ(rig.world().find(peer.id()).value().position.x, 10);

  rig.run(1);
  peer.path.stream_up.set({.latency_ms = 100 + 230});
  rig.tick();
  peer.path.stream_up.set({.latency_ms = 100});
  rig.run(2);
  EXPECT_EQ(peer.session.counters().corrections, 0);
}

TEST(Prediction, AfterALongerStallIsCorrectedSmoothlyAndThenAgrees) {
  Rig rig(kRunway);
  Peer& peer = rig.connect({.udp = false}, {.latency_ms = 50});
  peer.session.move_at({8, 0});
  rig.run(1);
  peer.path.stream_up.set({.latency_ms = 650});
  rig.tick();
  peer.path.stream_up.set({.latency_ms = 50});
  Vec2 shown = peer.epoch().prediction.shown_position();
  rig.run(3, [&] {
    EXPECT_LT(distance(std::exchange(shown, peer.epoch().prediction.shown_position()),
                       peer.epoch().prediction.shown_position()),
              0.5F);
  });
  const std::uint64_t corrections = peer.session.counters().corrections;
  EXPECT_GT(corrections, 0);
  rig.run(3);
  EXPECT_EQ(peer.session.counters().corrections, corrections);
}

TEST(Interpolation, IsSmoothAndItsDelayFollowsTheJitter) {
  for (const bool compact : {true, false}) {
    Rig rig(kRunway);
    Peer& peer = rig.connect({.compact = compact}, {.latency_ms = 100});
    rig.run(6);
    const double calm_delay = peer.epoch().timeline.delay_s();
    EXPECT_NEAR(calm_delay, 0.06, 0.02);

    peer.set_impairment({.latency_ms = 100, .jitter_ms = 60, .loss_percent = compact ? 5. : 0.});
    rig.run(5);
    std::vector<AgentView> agents;
    std::optional<float> last;
    rig.run(10, [&] {
      peer.session.agents_to_draw(rig.now(), agents);
      const float x = std::ranges::find(agents, 1U, &AgentView::id)->position.x;
      EXPECT_NEAR((x - last.value_or(x - 5.F / 60)) * 60, 5, 1) << "its speed on the screen";
      last = x;
    });
    EXPECT_GT(peer.epoch().timeline.delay_s(), calm_delay + 0.03);
    peer.set_impairment({.latency_ms = 100});
    rig.run(8);
    EXPECT_NEAR(peer.epoch().timeline.delay_s(), calm_delay, 0.01);
  }
}

TEST(Interpolation, RunsOnOnlyBrieflyWhenSnapshotsStop) {
  Rig rig(kRunway);
  const Peer& peer = rig.connect();
  rig.run(2);
  std::vector<AgentView> agents;
  peer.session.agents_to_draw(rig.now() + std::chrono::seconds(5), agents);
  EXPECT_NEAR(std::ranges::find(agents, 1U, &AgentView::id)->position.x,
              rig.world().find(1).value().position.x + 5 * 0.25, 0.3);
}

TEST(Interpolation, NeverDrawsAWrappingAgentCrossingTheWorld) {
  Rig rig(
      "[world]\nsize = [20, 20]\nedges = \"wrap\"\n[kinds.car]\n[[spawns]]\nkind = \"car\"\nat = [17, 3]\nvelocity = "
      "[5, 0]");
  const Peer& peer = rig.connect();
  rig.run(0.1);
  std::vector<AgentView> agents;
  rig.run(1.2, [&] {
    peer.session.agents_to_draw(rig.now(), agents);
    EXPECT_GT(std::abs(std::ranges::find(agents, 1U, &AgentView::id)->position.x - 10), 6);
  });
}

TEST(Timeline, KnowsTheServersClockAndTheRoundTrip) {
  Rig rig(kRunway);
  const Peer& peer = rig.connect({}, {.latency_ms = 95});  // the rig delivers on the next tick: after 100 ms
  rig.run(5);
  const Timeline& timeline = peer.epoch().timeline;
  const auto server_ms = static_cast<std::uint32_t>(rig.now().time_since_epoch() / std::chrono::milliseconds(1));
  EXPECT_NEAR(timeline.round_trip_s(), 0.2, 0.002);
  EXPECT_NEAR(timeline.server_time(rig.now()), timeline.to_server_time(server_ms), 0.003);
}

TEST(Obstacles, ReachTheClientAndMoveThereWithTheAgents) {
  Rig rig(std::string(kClutter) +
          "[paths.lane]\npoints = [[2, 23], [22, 23]]\n[[obstacles]]\ncircle = { center = [2, 23], radius = 1 }\npath "
          "= \"lane\"\nspeed = 4");
  const Peer& peer = rig.connect();
  rig.run(3);
  const std::span<const Obstacle> obstacles = peer.epoch().world.arena.obstacles();
  ASSERT_EQ(obstacles.size(), 4);
  EXPECT_EQ(obstacles[2].points, rig.world().arena().obstacles()[2].points);
  EXPECT_THAT(obstacles[3].points[0], IsNear(2 + 4 * (3 - peer.epoch().timeline.delay_s()), 23, 0.1));
}

TEST(Obstacles, AMapAndItsDoorsReachTheClientAndItPredictsAmongThem) {
  Rig rig(
      "[world]\nmap = \"dungeon.tmx\"\n[player]\nspawn = [32, 16]\n[[obstacles]]\nname = \"gate\"\nwall = [[30, 13], "
      "[34, 13]]");
  Peer& peer = rig.connect({}, {.latency_ms = 50});
  peer.session.move_at({3, -7});
  rig.run(2);
  EXPECT_EQ(peer.epoch().world.arena.tiles()->costs(), rig.world().arena().tiles()->costs());
  EXPECT_THAT(peer.epoch().prediction.position(), IsNear(33.5, 13.5, 0.01));
  EXPECT_EQ(peer.session.counters().corrections, 0);

  rig.world().apply(SetDoor{"gate", true});
  const Peer& late = rig.connect();
  rig.run(4);
  EXPECT_NEAR(peer.epoch().prediction.position().y, 2.5, 0.01);
  EXPECT_EQ(late.epoch().world.arena.obstacles().size(), 1);
}

TEST(Session, CountsWhatItCannotDecodeAndCarriesOn) {
  Rig rig(kRunway);
  Peer& peer = rig.connect();
  rig.run(1);
  v1::ServerMessage message;
  v1::Snapshot& snapshot = *message.mutable_snapshot();
  snapshot.set_epoch(1);
  snapshot.set_frame(1'000'000);
  snapshot.set_compact("nonsense");
  peer.session.on_message(message.SerializeAsString(), rig.now());
  snapshot.mutable_agents()->add_id(1);
  peer.session.on_message(message.SerializeAsString(), rig.now());
  message.mutable_welcome();
  peer.session.on_message(message.SerializeAsString(), rig.now());
  peer.session.on_message("\xff\xff", rig.now());
  rig.run(1);
  EXPECT_EQ(peer.session.counters().decode_errors, 4);
  EXPECT_EQ(peer.session.counters().snapshots, 40);
}

TEST(Endpoint, ReadsTheWaysThatPeopleWriteOne) {
  for (const auto& [given, meant] : std::map<std::string, std::string>{{"host:1", "host:1"},
                                                                       {"host", "host:7777"},
                                                                       {"9000", "127.0.0.1:9000"},
                                                                       {":9000", "127.0.0.1:9000"},
                                                                       {"[::1]:9000", "[::1]:9000"},
                                                                       {"::1", "[::1]:7777"},
                                                                       {"wss://host", "host:443"},
                                                                       {"ws://host:5/v1/play", "host:5"}}) {
    EXPECT_EQ(Endpoint::parse(given).to_text(), meant);
  }
  for (const char* bad : {"", "host:", "host:0", "host:65536", "host:x", "a\r\nb:1", "ftp://host"}) {
    EXPECT_THROW(Endpoint::parse(bad), std::invalid_argument) << bad;
  }
}

}  // namespace
}  // namespace drover
