#include "tests/support/scene_suite.h"

namespace drover {
namespace {

Arrive to_goal() { return aimed<Arrive>(Target::goal()); }

DROVER_SCENE_SUITE(Arriving);

TEST_P(Arriving, ComesToRestWithoutOrbitOrJitterAtAnyWeight) {
  for (const float weight : {1.F, 0.5F, 10.F})
    add_kind(std::to_string(weight), {to_goal()}).behaviors[0].weight = weight;
  add_kind("kinematic", {to_goal()}).motion = Motion::kKinematic;
  for (const KindDefinition& kind : definition.kinds) spawn_with_goal(kind.name, {}, {1, 0}, {0, 5});
  const Film film = run(15);
  for (std::size_t i = 0; i < definition.kinds.size(); ++i) {
    const Body rest = film.at(5)[i];
    EXPECT_THAT(rest.position, IsNear(1, 0, 0.01)) << i;
    EXPECT_LT(film.most([&](const Shot& shot) { return distance(shot[i].position, rest.position); }, 5), 0.002F) << i;
    EXPECT_LT(film.most([&](const Shot& shot) { return distance(shot[i].heading, rest.heading); }, 5), 0.02F) << i;
  }
  EXPECT_EQ(film.count<Stuck>(), 0);
}

TEST_P(Arriving, AWeakAgentBrakesInTime) {
  add_kind("a", {to_goal()}).max_force = 1;
  spawn_with_goal("a", {}, {40, 0});
  const Film film = run(25);
  EXPECT_LT(film.most([](const Shot& shot) { return shot[0].position.x; }), 40.05F);
  EXPECT_THAT(film.at(15)[0].position, IsNear(40, 0, 0.1)) << "13 s is the least that its force allows";
}

TEST_P(Arriving, StopsShortByItsStopDistance) {
  Arrive rule = to_goal();
  rule.stop_distance = 3;
  add_kind("a", {rule});
  spawn_with_goal("a", {}, {20, 0});
  EXPECT_THAT(run(10).last()[0].position, IsNear(17, 0, 0.01));
}

DROVER_SCENE_SUITE(Fleeing);

TEST_P(Fleeing, EvadeRunsFromWhereTheThreatWillBe) {
  add_kind("threat");
  add_kind("fleer", {aimed<Flee>(Target::nearest("threat"))});
  add_kind("evader", {aimed<Evade>(Target::nearest("threat"))});
  spawn("threat", {}, {4, 0});
  spawn("fleer", {0, 10});
  spawn("evader", {0, -10});
  const Shot last = run(1).last();
  EXPECT_LT(last[2].position.x, last[1].position.x - 0.5F);
}

TEST_P(Fleeing, BothRunStraightFromAStillThreatEvenFromOnTopOfIt) {
  add_kind("threat");
  add_kind("fleer", {aimed<Flee>(Target::nearest("threat"))});
  add_kind("evader", {aimed<Evade>(Target::nearest("threat"))});
  spawn("threat", {});
  spawn("fleer", {3, 0});
  spawn("evader", {-3, 0});
  spawn("fleer", {});
  const Shot last = run(3).last();
  EXPECT_THAT(last[1].position, IsNear(16.8, 0, 0.3));
  EXPECT_THAT(last[2].position, IsNear(-16.8, 0, 0.3));
  EXPECT_NEAR(last[1].position.y, 0, 0.01);
  EXPECT_GT(length(last[3].position), 13);
}

TEST_P(Fleeing, AnEvaderNeverRunsTowardAFastThreat) {
  add_kind("threat").max_speed = 20;
  add_kind("evader", {aimed<Evade>(Target::nearest("threat"))});
  spawn("threat", {-20, 0}, {20, 0});
  spawn("evader", {});
  EXPECT_GE(run(0.9F).least([](const Shot& shot) { return shot[1].velocity.x; }), -1e-3F);
}

TEST_P(Fleeing, AHiderGetsBehindEachShapeOfCover) {
  add_kind("threat");
  add_kind("hider", {aimed<Hide>(Target::nearest("threat"))});
  add_disc({60, 0}, 3);
  add_wall({{-60, -5}, {-60, 5}});
  add_polygon({{-4, 60}, {4, 60}, {4, 66}, {-4, 66}});
  spawn("threat", {});
  for (const Vec2 place : {Vec2{50, 0}, Vec2{-50, 0}, Vec2{0, 50}}) spawn("hider", place);
  spawn("hider", {0, -5});
  const Shot last = run(10).last();
  const World world(definition);
  for (int i = 1; i <= 3; ++i) {
    EXPECT_FALSE(world.arena().is_open(placed(last[i].position), placed(Vec2{}))) << i;
    EXPECT_LT(length(last[i].velocity), 0.05F) << i;
  }
  EXPECT_LT(last[4].position.y, -45) << "with no cover in reach, it runs";
}

TEST_P(Fleeing, AKinematicHiderRoundsTheEndOfAWall) {
  add_wall({{20, -10}, {20, 10}});
  add_kind("hider", {aimed<Hide>(spot({}))}).motion = Motion::kKinematic;
  spawn("hider", {5, 1});
  EXPECT_THAT(run(12).last()[0].position, IsNear(21.5, 0, 0.05));
}

DROVER_SCENE_SUITE(Escorting);

TEST_P(Escorting, AGuardKeepsBetweenTwoThatMove) {
  auto rule = aimed<Interpose>(Target::nearest("walker"));
  rule.other = Target::nearest("walker");
  add_kind("walker");
  add_kind("guard", {rule});
  spawn("walker", {0, -10}, {2, 0});
  spawn("walker", {0, 10}, {1, 1});
  spawn("guard", {-10, -5});
  EXPECT_THAT(run(12).last()[2].position, IsNear(18, 6, 0.05));
}

TEST_P(Escorting, FollowersTakeTheSlotsOfTheirFormation) {
  using enum FollowLeader::Formation;
  const float diagonal = std::numbers::sqrt2_v<float>;
  const std::vector<std::pair<FollowLeader::Formation, std::vector<Vec2>>> formations{
      {kLine, {{0, 2}, {0, -2}, {0, 4}}},
      {kWedge, {{-diagonal, diagonal}, {-diagonal, -diagonal}, {-2 * diagonal, 2 * diagonal}}},
      {kColumn, {{-2, 0}, {-4, 0}, {-6, 0}}}};
  for (const auto& [formation, slots] : formations) {
    TestScene scene(GetParam());
    auto rule = aimed<FollowLeader>(Target::nearest("leader"));
    rule.formation = formation;
    scene.add_kind("leader");
    scene.add_kind("follower", {rule});
    scene.spawn("leader", {}, {2, 0});
    scene.spawn("follower", {-5, 3}).count = 3;
    const Shot last = scene.run(12).last();
    for (int i = 0; i < 3; ++i)
      EXPECT_THAT(last[i + 1].position - last[0].position, IsNear(slots[i].x, slots[i].y, 0.05));
  }
}

TEST_P(Escorting, ARingClosesUpWhenAFollowerDies) {
  auto rule = aimed<FollowLeader>(Target::nearest("leader"));
  rule.formation = FollowLeader::Formation::kRing;
  add_kind("leader");
  add_kind("follower", {rule});
  spawn("leader", {});
  spawn("follower", {5, 5}).count = 5;
  const Shot last = run(12, [&](World& world) {
                      if (world.tick() == 5 * static_cast<std::uint64_t>(GetParam().tick_rate)) world.apply(Despawn{3});
                    }).last();
  ASSERT_EQ(last.size(), 5);
  for (int i = 1; i <= 4; ++i) EXPECT_NEAR(length(last[i].position), 2, 0.02);
  EXPECT_NEAR(closest_pair({last.begin() + 1, last.end()}), 2 * std::numbers::sqrt2, 0.04);
}

TEST_P(Escorting, FollowersKeepTheirLeaderWhenAnotherPassesCloser) {
  add_kind("leader");
  add_kind("follower", {aimed<FollowLeader>(Target::nearest("leader"))});
  spawn("leader", {-15, 0}, {3, 0});
  spawn("leader", {15, 1.4F}, {-3, 0});
  spawn("follower", {-17, 1});
  EXPECT_GT(run(10).last()[2].position.x, 10);
}

DROVER_SCENE_SUITE(AvoidingObstacles);

TEST_P(AvoidingObstacles, PassesADiscDeadAheadWithoutTouchingIt) {
  add_disc({}, 2);
  add_kind("priority", {AvoidObstacles{}, to_goal()}).blend = Blend::kPriority;
  add_kind("sum", {to_goal(), AvoidObstacles{}});
  add_kind("kinematic", {AvoidObstacles{}, to_goal()}).motion = Motion::kKinematic;
  for (const KindDefinition& kind : definition.kinds) spawn_with_goal(kind.name, {-10, 0}, {10, 0});
  const Film film = run(10);
  for (int i = 0; i < 3; ++i) {
    EXPECT_THAT(film.last()[i].position, IsNear(10, 0, 0.05)) << i;
    EXPECT_GT(film.least([=](const Shot& shot) { return length(shot[i].position); }), 2.52F) << i;
  }
}

TEST_P(AvoidingObstacles, DoesNotScrapeRoundALargeDisc) {
  add_disc({}, 8);
  add_kind("a", {AvoidObstacles{}, to_goal()});
  spawn_with_goal("a", {-20, 0}, {40, 0});
  const Film film = run(20);
  EXPECT_THAT(film.last()[0].position, IsNear(40, 0, 0.05));
  EXPECT_GT(film.least([](const Shot& shot) { return length(shot[0].position); }), 8.52F);
}

TEST_P(AvoidingObstacles, SpendsNothingWhileTheWayIsClear) {
  add_disc({20, 3}, 1);
  add_wall({{-5, -0.8F}, {60, -0.8F}});
  add_kind("a", {AvoidObstacles{}});
  spawn("a", {}, {5, 0});
  EXPECT_THAT(run(8).last()[0].velocity, IsNear(5, 0, 1e-4));
}

TEST_P(AvoidingObstacles, TurnsOutOfACornerAndOffTheWorldsEdge) {
  add_wall({{0, -20}, {20, 0}, {0, 20}});
  add_kind("a", {AvoidObstacles{}});
  spawn("a", {}, {5, 0});
  definition.spawns.push_back({.kind = {"a"}, .at = Vec2{20, 100}, .velocity = Vec2{-5, 0}});
  float edge_gap = kUnlimited;
  const Film film = run(12, [&](World& world) { edge_gap = std::min(edge_gap, world.find(2).value().position.x); });
  const auto gap = [](const Shot& shot) {
    const Vec2 place = shot[0].position;
    return distance(place, nearest_on_segment({20, 0}, {0, place.y > 0 ? 20.F : -20.F}, place));
  };
  EXPECT_GT(film.least(gap), 0.52F);
  EXPECT_GT(film.least([](const Shot& shot) { return length(shot[0].velocity); }), 0.5F);
  EXPECT_GT(edge_gap, 0.52F);
}

TEST_P(AvoidingObstacles, StillReachesAGoalBesideAWallAndBeyondADoor) {
  add_wall({{0, -20}, {0, -0.8F}});
  add_wall({{0, 20}, {0, 0.8F}});
  add_kind("a", {AvoidObstacles{}, to_goal()}).blend = Blend::kPriority;
  spawn_with_goal("a", {-15, 10}, {-0.7F, 10});
  spawn_with_goal("a", {-15, 0}, {10, 0});
  const Shot last = run(15).last();
  EXPECT_THAT(last[0].position, IsNear(-0.7, 10, 0.05));
  EXPECT_THAT(last[1].position, IsNear(10, 0, 0.05));
}

TEST_P(AvoidingObstacles, GetsOutOfTheWayOfAMovingOne) {
  add_path("lane", {{-20, 0}, {100, 0}});
  ObstacleDefinition& roller = add_disc({-20, 0}, 1.5F);
  roller.path = {"lane"};
  roller.speed = 4;
  add_kind("a", {AvoidObstacles{}, to_goal()}).blend = Blend::kPriority;
  spawn_with_goal("a", {}, {});
  float gap = kUnlimited;
  const Film film = run(14, [&](World& world) {
    gap = std::min(gap, distance(world.find(1).value().position, world.arena().obstacles()[0].points[0]));
  });
  EXPECT_GT(gap, 2.01F);
  EXPECT_THAT(film.last()[0].position, IsNear(0, 0, 0.05));
}

DROVER_TICK_BY_TICK_SUITE(Blending);

TEST_P(Blending, WeightsScaleAndASwitchedOffBehaviorAddsNothing) {
  KindDefinition& kind =
      add_kind("a", {aimed<Seek>(spot({50, 0})), aimed<Seek>(spot({0, 50})), aimed<Seek>(spot({-50, 0}))});
  kind.max_force = 1000;
  kind.behaviors[0].weight = 0.4F;
  kind.behaviors[1].weight = 0.1F;
  kind.behaviors[2].enabled = false;
  spawn("a", {});
  EXPECT_THAT(run(dt()).last()[0].velocity / dt(), IsNear(20, 5, 1e-2));
}

TEST_P(Blending, ByPriorityALaterBehaviorGetsOnlyWhatIsLeft) {
  KindDefinition& kind =
      add_kind("a", {aimed<Seek>(spot({50, 0})), aimed<Seek>(spot({0, 50})), aimed<Seek>(spot({-50, 0}))});
  kind.blend = Blend::kPriority;
  kind.behaviors[0].weight = 0.14F;
  spawn("a", {});
  EXPECT_THAT(run(dt()).last()[0].velocity / dt(), IsNear(7, 3, 1e-2));
}

TEST_P(Blending, JitterIsAForceOfItsStrengthInEveryDirection) {
  KindDefinition& kind = add_kind("a", {Jitter{.strength = 6}});
  kind.mass = 2;
  spawn("a", {}).count = 400;
  Vec2 total;
  const Film film = run(dt());
  for (const Body& body : film.last()) {
    EXPECT_NEAR(length(body.velocity) / dt(), 3, 1e-3);
    total += normalize(body.velocity);
  }
  EXPECT_LT(length(total) / 400, 0.15F);
}

}  // namespace
}  // namespace drover
