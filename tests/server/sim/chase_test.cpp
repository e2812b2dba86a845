#include "tests/support/scene_suite.h"

namespace drover {
namespace {

DROVER_SCENE_SUITE(Chasing);

TEST_P(Chasing, WithNoBehaviorsAnAgentCoasts) {
  definition.world.tick_rate = 1;
  add_kind("car");
  spawn("car", {}, {3, 1});
  const Film film = run(3);
  for (int tick = 0; tick <= 3; ++tick) EXPECT_THAT(film.shots[tick][0].position, IsNear(3 * tick, tick, 1e-3));
}

TEST_P(Chasing, SeekFollowsTheStatedRule) {
  add_kind("a", {aimed<Seek>(spot({40, 0}))}).mass = 2;
  spawn("a", {}, {0, 4});
  Vec2 position;
  Vec2 velocity{0, 4};
  for (const Shot& shot : run(4).shots) {
    ASSERT_THAT(shot[0].position, IsNear(position.x, position.y, 0.01));
    const Vec2 steering = (normalize(Vec2{40, 0} - position) * 5 - velocity) * 2 / std::max(0.1F, dt());
    velocity = truncate(velocity + truncate(steering, 10) / 2 * dt(), 5);
    position += velocity * dt();
  }
}

TEST_P(Chasing, SeekOvershootsAndComesBackWithoutBeingStuck) {
  add_kind("a", {aimed<Seek>(spot({10, 0}))});
  spawn("a", {});
  const Film film = run(12);
  const auto x = [](const Shot& shot) { return shot[0].position.x; };
  EXPECT_NEAR(film.most(x), 10 + 5 * 5 / (2. * 10), 0.5) << "by its braking distance";
  EXPECT_LT(film.least(x, 3), 9.9F);
  EXPECT_EQ(film.count<Stuck>(), 0);
}

TEST_P(Chasing, APursuerCatchesSoonerThanASeeker) {
  auto pursue = aimed<Pursue>(Target::nearest("prey"));
  pursue.max_prediction_s = 6;
  add_kind("prey");
  add_kind("seeker", {aimed<Seek>(Target::nearest("prey"))});
  add_kind("pursuer", {pursue});
  spawn("prey", {}, {4, 0});
  spawn("seeker", {0, 20});
  spawn("pursuer", {0, -20});
  const Film film = run(20);
  const auto catch_time = [&](int chaser) {
    return film.seconds_until([=](const Shot& shot) { return distance(shot[chaser].position, shot[0].position) < 1; });
  };
  EXPECT_NEAR(catch_time(1), 20 * 5 / (25 - 16.), 0.7) << "the classic curve of pursuit";
  EXPECT_NEAR(catch_time(2), 20 / 3., 0.7) << "a straight intercept";
}

TEST_P(Chasing, APursuerDoesNotTurnAwayFromAFasterQuarryThatComesHeadOn) {
  add_kind("prey").max_speed = 15;
  add_kind("pursuer", {aimed<Pursue>(Target::nearest("prey"))});
  spawn("prey", {20, 0}, {-15, 0});
  spawn("pursuer", {});
  EXPECT_GE(run(0.9F).least([](const Shot& shot) { return shot[1].velocity.x; }), -1e-3F);
}

TEST_P(Chasing, ATargetOutOfSightAddsNothing) {
  add_kind("prey");
  add_kind("short", {aimed<Seek>(Target::nearest("prey"), {.radius = 9})});
  add_kind("narrow", {aimed<Seek>(Target::nearest("prey"), {.angle_deg = 90})});
  add_kind("aimless", {aimed<Seek>(Target::goal())});
  add_kind("lonely", {aimed<Seek>(Target::nearest("lonely"))});
  spawn("prey", {0, 10});
  for (const char* kind : {"short", "narrow", "aimless", "lonely"}) spawn(kind, {}, {1, 0});
  const Shot last = run(2).last();
  for (int i = 1; i <= 4; ++i) EXPECT_THAT(last[i].velocity, IsNear(1, 0, 1e-4)) << i;
}

TEST_P(Chasing, AChaserTurnsToTheNextPlayerWhenItsOwnLeaves) {
  definition.player.max_speed = 1000;
  add_kind("a", {aimed<Seek>(Target::nearest("player"))});
  spawn("a", {-20, 0});
  const Film film = run(4, [&](World& world) {
    if (world.tick() == 0) {
      world.apply(Join{});
      world.apply(MovePlayer{world.apply(Join{}).agent, placed({-80, 0})});
    }
    if (world.tick() == 2 * static_cast<std::uint64_t>(GetParam().tick_rate)) world.apply(Despawn{2});
  });
  EXPECT_THAT(film.at(2)[0].velocity, IsNear(5, 0, 0.01));
  EXPECT_THAT(film.last()[0].velocity, IsNear(-5, 0, 0.01));
}

TEST_P(Chasing, AWandererKeepsMovingAndTurnsSmoothlyBothWays) {
  add_kind("a", {Wander{}});
  spawn("a", {});
  spawn("a", {});
  const Film film = run(30);
  float left = 0;
  float right = 0;
  for (std::size_t i = 1; i < film.shots.size(); ++i) {
    const float rate = angle_between(film.shots[i - 1][0].heading, film.shots[i][0].heading) / steering_s();
    left = std::min(left, rate);
    right = std::max(right, rate);
  }
  EXPECT_THAT(left, testing::AllOf(testing::Lt(-0.5F), testing::Gt(-3)));
  EXPECT_THAT(right, testing::AllOf(testing::Gt(0.5F), testing::Lt(3)));
  EXPECT_GT(film.least([](const Shot& shot) { return length(shot[0].velocity); }, 2), 4.5F);
  EXPECT_GT(distance(film.last()[0].position, film.last()[1].position), 1) << "each goes its own way";
}

TEST_P(Chasing, TheTickRateDoesNotChangeTheRoute) {
  add_kind("a", {aimed<Seek>(spot({30, 0}))});
  spawn("a", {}, {0, 5});
  definition.world.tick_rate = 120;
  const Vec2 fine = run(3).last()[0].position;
  EXPECT_GT(fine.x, 10);
  for (const int rate : {20, 60}) {
    definition.world.tick_rate = rate;
    EXPECT_THAT(run(3).last()[0].position, IsNear(fine.x, fine.y, 0.25));
  }
}

}  // namespace
}  // namespace drover
