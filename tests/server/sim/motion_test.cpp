#include "tests/support/scene_suite.h"

namespace drover {
namespace {

DROVER_TICK_BY_TICK_SUITE(Moving);

TEST_P(Moving, AKinematicAgentTakesItsVelocityAndHeadingAtOnce) {
  add_kind("a", {aimed<Seek>(spot({50, 0}))}).motion = Motion::kKinematic;
  add_kind("b", {aimed<Face>(spot({0, 50}))}).motion = Motion::kKinematic;
  spawn("a", {}, {-5, 0});
  spawn("b", {});
  const Shot first = run(dt()).last();
  EXPECT_THAT(first[0].velocity, IsNear(5, 0, 1e-3));
  EXPECT_THAT(first[0].heading, IsNear(1, 0, 1e-3));
  EXPECT_THAT(first[1].heading, IsNear(0, 1, 1e-3));
}

TEST_P(Moving, FacingTurnsTheShortWayWithinItsLimitsAndDoesNotSwingPast) {
  KindDefinition& kind = add_kind("a", {aimed<Face>(spot({-10, -1}))});
  kind.max_turn_rate_deg = 90;
  kind.max_turn_acceleration_deg = 180;
  spawn("a", {});
  const Film film = run(6);
  float last_rate = 0;
  for (std::size_t i = 1; i < film.shots.size(); ++i) {
    const float rate = to_degrees(angle_between(film.shots[i - 1][0].heading, film.shots[i][0].heading)) / dt();
    ASSERT_THAT(rate, testing::AllOf(testing::Le(0.01F), testing::Ge(-90.01F)));
    ASSERT_LE(std::abs(rate - last_rate), 180 * dt() + 0.02F);
    last_rate = rate;
  }
  EXPECT_NEAR(angle_of(film.at(3.5F)[0].heading), std::atan2(-1, -10), 0.01);
  EXPECT_THAT(film.last()[0].position, IsNear(0, 0, 1e-4));
}

TEST_P(Moving, AnAgentCanFaceOneWayAndGoAnother) {
  add_kind("model");
  add_kind("mimic", {aimed<MatchHeading>(Target::nearest("model")), aimed<Seek>(spot({100, 0}))});
  spawn("model", {0, 5}, {0, -1});
  spawn("mimic", {});
  const Body mimic = run(3).last()[1];
  EXPECT_THAT(mimic.heading, IsNear(0, -1, 1e-3));
  EXPECT_THAT(mimic.velocity, IsNear(5, 0, 1e-3));
}

TEST_P(Moving, ATurnLimitAlsoHoldsWhenFacingTheWayItGoes) {
  add_kind("a").max_turn_rate_deg = 45;
  spawn("a", {}, {0, 2}).heading_deg = static_cast<float>(GetParam().turn_deg);
  const Film film = run(3);
  EXPECT_NEAR(to_degrees(angle_of(film.at(1)[0].heading)), 45, 0.1);
  EXPECT_NEAR(to_degrees(angle_of(film.last()[0].heading)), 90, 0.1);
}

TEST_P(Moving, JostlingAtACreepDoesNotSpinTheHeading) {
  add_kind("a", {Jitter{.strength = 100, .interval_s = 0.01F}}).max_force = 0.02F / dt();
  spawn("a", {});
  const Film film = run(0.5F);
  for (std::size_t i = 1; i < film.shots.size(); ++i)
    EXPECT_LT(std::abs(angle_between(film.shots[i - 1][0].heading, film.shots[i][0].heading)), 0.3F);
}

TEST_P(Moving, AnImpulsePassesTheSpeedCapScalesWithMassAndFades) {
  add_kind("light");
  add_kind("heavy").mass = 4;
  spawn("light", {}).impulse = turned({0, 40});
  spawn("heavy", {}).impulse = turned({0, 40});
  const Film film = run(10);
  EXPECT_THAT(film.shots[0][0].velocity, IsNear(0, 40, 1e-3));
  EXPECT_THAT(film.last()[0].position, IsNear(0, 40 * 0.5, 0.01));
  EXPECT_THAT(film.last()[1].position, IsNear(0, 10 * 0.5, 0.01));
  EXPECT_THAT(film.last()[0].velocity, IsNear(0, 0, 1e-4));
  EXPECT_THAT(film.last()[0].heading, IsNear(1, 0, 1e-4)) << "a knock does not spin it";
}

TEST_P(Moving, NothingTunnelsThroughAWallOrItsCorner) {
  add_wall({{-10, -10}, {10, -10}, {10, 10}, {-10, 10}, {-10, -10}});
  KindDefinition& kind = add_kind("a", {aimed<Seek>(spot({90, 90}))});
  kind.max_speed = 100;
  kind.max_force = 300;
  for (int i = 0; i < 16; ++i) {
    const Vec2 way = direction_of(kFullTurn * static_cast<float>(i) / 16);
    spawn("a", {}, way * 100).impulse = turned(way) * (i % 3 == 0 ? 1e6F : 0);
  }
  const float reach = run(5).most([](const Shot& shot) {
    float most = 0;
    for (const Body& body : shot) most = std::max({most, std::abs(body.position.x), std::abs(body.position.y)});
    return most;
  });
  EXPECT_NEAR(reach, 9.5, 0.002);
}

TEST_P(Moving, AnAgentHeldByAWallReportsBeingStuckOnce) {
  add_wall({{5, -20}, {5, 20}});
  add_kind("a", {aimed<Seek>(spot({30, 0}))});
  spawn("a", {});
  const Film film = run(20);
  EXPECT_THAT(film.last()[0].position, IsNear(4.5, 0, 0.01));
  EXPECT_EQ(film.count<Stuck>(), 1);
}

TEST_P(Moving, SpawnsInsideObstaclesAreMovedClear) {
  add_disc({}, 3);
  add_kind("a");
  spawn("a", {1, 0});
  definition.spawns.push_back({.kind = {"a"}, .count = 200, .area = Box::around(placed(Vec2{}), 4)});
  const Shot first = run(0).last();
  EXPECT_THAT(first[0].position, IsNear(3.5, 0, 0.01));
  for (const Body& body : first) EXPECT_GT(length(body.position), 3.498F);
}

}  // namespace
}  // namespace drover
