// How a client predicts a player that the game slows, roots or knocks, and that faces away from its walk.
#include <gmock/gmock.h>

#include "common/geometry/trigonometry.h"
#include "tests/support/matchers.h"
#include "tests/support/rig.h"

namespace drover {
namespace {

class PlayerMotion : public testing::TestWithParam<double> {
 protected:
  PlayerMotion() { rig.run(2); }

  [[nodiscard]] Body body() { return rig.world().living_agent(peer.id(), "test").body; }
  [[nodiscard]] std::uint64_t corrections() const { return peer.session.counters().corrections; }

  Rig rig{R"(
    world.size = [400, 100]
    player = { spawn = [100, 50], max_speed = 8 }
    obstacles = [{ wall = [[0, 60], [400, 60]] }])",
          {.threads = 1}};
  Peer& peer = rig.connect({}, {.latency_ms = GetParam()});
};

INSTANTIATE_TEST_SUITE_P(AtLatency, PlayerMotion, testing::Values(0., 80.));

TEST_P(PlayerMotion, ANewSpeedIsPredictedOnceTheClientHasHeardOfIt) {
  peer.session.move_at({100, 0});
  for (const float scale : {0.25F, 2.F, 0.F, 1.F}) {
    ASSERT_EQ(rig.command(R"({"set_speed":{"agent":1,"scale":)" + std::to_string(scale) + "}}").error(), "");
    rig.run(1);
    const std::uint64_t settled = corrections();
    const float from = body().position.x;
    rig.run(2);
    EXPECT_NEAR(body().position.x - from, 16 * scale, 0.6) << scale;
    EXPECT_EQ(corrections(), settled) << scale;
  }
}

TEST_P(PlayerMotion, AKnockMovesAStandingPlayerForGoodAndIsNoCorrection) {
  rig.command(R"({"impulse":{"agent":1,"impulse":{"x":-20}}})");
  float shown = 100;
  rig.run(3, [&] {
    const float now = peer.epoch().prediction.shown_position().x;
    EXPECT_LE(now, shown + 0.05F) << "it is never drawn going back";
    shown = now;
  });
  EXPECT_LT(body().position.x, 98);
  EXPECT_THAT(peer.epoch().prediction.shown_position(), IsNear(body().position.x, 50, 0.02));
  EXPECT_EQ(corrections(), 0);
}

TEST_P(PlayerMotion, AKnockAgainstAWallEndsWithClientAndServerAgreed) {
  peer.session.move_at({3, 0});
  rig.command(R"({"impulse":{"agent":1,"impulse":{"y":300}}})");
  rig.run(2, [&] { EXPECT_LT(peer.epoch().prediction.shown_position().y, 60); });
  peer.session.move_at({});
  rig.run(2);
  EXPECT_NEAR(body().position.y, 59.5, 0.05);
  EXPECT_THAT(peer.epoch().prediction.shown_position(), IsNear(body().position.x, body().position.y, 0.02));
}

TEST_P(PlayerMotion, APlayerWalksOneWayAndFacesAnother) {
  peer.session.move_at({4, 0});
  peer.session.face(kPi / 2);
  rig.run(1);
  EXPECT_THAT(body().heading, IsNear(0, 1, 0.01));
  EXPECT_GT(body().position.x, 102);
  peer.session.face(std::nullopt);
  rig.run(1);
  EXPECT_THAT(body().heading, IsNear(1, 0, 0.01));
  EXPECT_EQ(peer.wrong_states, 0);
}

}  // namespace
}  // namespace drover
