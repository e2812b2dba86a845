#include "server/scenario/scenario.h"
#include "server/sim/systems/avoidance/half_planes.h"
#include "tests/support/agents.h"
#include "tests/support/property.h"
#include "tests/support/scene_suite.h"
#include "tests/support/workloads.h"

namespace drover {
namespace {

DROVER_SCENE_SUITE(Avoidance);

template <typename Rule>
KindDefinition& add_avoider(TestScene& scene, const std::string& name = "a", const Target& target = Target::goal()) {
  KindDefinition& kind = scene.add_kind(name, {aimed<Rule>(target)});
  kind.avoidance = true;
  return kind;
}

/// Sends agents of radius 0.5 from each start to its goal.
void expect_crossing(TestScene& scene, const std::vector<std::pair<Vec2, Vec2>>& trips, float seconds) {
  for (const auto& [start, goal] : trips) scene.spawn_with_goal("a", start, goal);
  const Film film = scene.run(seconds);
  for (std::size_t i = 0; i < trips.size(); ++i)
    EXPECT_THAT(film.last()[i].position, IsNear(trips[i].second.x, trips[i].second.y, 0.5)) << i;
  EXPECT_GE(film.least(closest_pair), 0.9F);
}

TEST_P(Avoidance, AnExactHeadOnSwapResolves) {
  add_avoider<Arrive>(*this);
  expect_crossing(*this, {{{-10, 0}, {10, 0}}, {{10, 0}, {-10, 0}}}, 8);
}

TEST_P(Avoidance, ARingCrossesToTheFarSide) {
  add_avoider<Arrive>(*this);
  std::vector<std::pair<Vec2, Vec2>> trips(60);
  for (std::size_t i = 0; i < trips.size(); ++i) {
    const Vec2 start = direction_of(kFullTurn * static_cast<float>(i) / 60) * 25;
    trips[i] = {start, -start};
  }
  expect_crossing(*this, trips, 40);
}

TEST_P(Avoidance, TwoGroupsPassInACorridor) {
  add_wall({{-60, -2}, {60, -2}, {60, 2}, {-60, 2}, {-60, -2}});
  add_avoider<Navigate>(*this);
  std::vector<std::pair<Vec2, Vec2>> trips;
  for (const float side : {-1.F, 1.F}) {
    for (const float x : {10.F, 14.F, 18.F, 22.F, 26.F}) {
      for (const float y : {-1.F, 1.F}) trips.emplace_back(Vec2{side * x, y}, Vec2{side * (x - 45), y});
    }
  }
  expect_crossing(*this, trips, 60);
}

TEST_P(Avoidance, IdleAgentsMakeWayAndGoBack) {
  add_wall({{-15, -1.6F}, {15, -1.6F}});
  add_wall({{-15, 1.6F}, {15, 1.6F}});
  add_avoider<Arrive>(*this);
  expect_crossing(*this, {{{-10, 0}, {10, 0}}, {{0, -0.8F}, {0, -0.8F}}, {{0, 0.8F}, {0, 0.8F}}}, 15);
}

TEST_P(Avoidance, ACrowdWithOneGoalComesToRestRoundIt) {
  add_avoider<Arrive>(*this);
  for (int column = 0; column < 10; ++column) {
    for (int row = 0; row < 10; ++row)
      spawn_with_goal("a", Vec2{static_cast<float>(10 + column), static_cast<float>(row)} * 1.5F, {});
  }
  const Shot last = run(30).last();
  for (const Body& body : last) {
    EXPECT_LT(length(body.velocity), 0.05F);
    EXPECT_LT(length(body.position), 12);
  }
  EXPECT_GE(closest_pair(last), 0.9F);
}

TEST_P(Avoidance, ACrushStaysOutOfTheWall) {
  add_wall({{0, -150}, {0, 150}});
  add_avoider<Seek>(*this, "a", spot({10, 0}));
  for (int column = 0; column < 10; ++column) {
    for (int row = 0; row < 20; ++row)
      spawn("a", Vec2{static_cast<float>(-2 - column), static_cast<float>(row - 10)} * 1.5F);
  }
  const Film film = run(20);
  EXPECT_NEAR(film.most([](const Shot& shot) {
    return std::ranges::max(shot, {}, [](const Body& body) { return body.position.x; }).position.x;
  }),
              -0.5, 0.002);
  EXPECT_GT(closest_pair(film.last()), 0.9F);
}

TEST_P(Avoidance, APileOnOnePointSpreadsOut) {
  add_kind("a").avoidance = true;
  spawn("a", {}).count = 100;
  EXPECT_GT(closest_pair(run(5).last()), 0.9F);
}

TEST_P(Avoidance, BodiesOfMixedSizesKeepClearOfEachOtherAndOfThoseWhoDoNotAvoid) {
  add_avoider<Arrive>(*this, "giant").radius = 3;
  add_avoider<Arrive>(*this, "mouse").radius = 0.2F;
  add_kind("cart");
  spawn_with_goal("giant", {-20, 0}, {25, 0});
  spawn("cart", {0, -30}, {0, 4});
  for (int i = -8; i <= 8; ++i) spawn_with_goal("mouse", {15, static_cast<float>(i) / 2}, {-25, static_cast<float>(i)});
  const Film film = run(25);
  const auto gap_from = [&](std::size_t one, float radius) {
    return film.least([=](const Shot& shot) {
      float least = kUnlimited;
      for (std::size_t i = 2; i < shot.size(); ++i)
        least = std::min(least, distance(shot[one].position, shot[i].position) / (radius + 0.2F));
      return least;
    });
  };
  EXPECT_GT(gap_from(0, 3), 0.95F);
  EXPECT_GT(gap_from(1, 0.5F), 0.95F);
  EXPECT_THAT(film.last()[0].position, IsNear(25, 0, 0.1));
  EXPECT_THAT(film.last()[1].position, IsNear(0, 70, 0.05)) << "the cart was never pushed";
}

TEST_P(Avoidance, ALoneAgentStillKeepsToItsForce) {
  add_kind("free", {aimed<Seek>(Target::goal())});
  add_avoider<Seek>(*this);
  const auto end_of = [this](const std::string& kind) {
    definition.spawns.clear();
    spawn_with_goal(kind, {}, {30, 0}, {0, 5});
    return run(3).last()[0].position;
  };
  EXPECT_THAT(end_of("free") - end_of("a"), IsNear(0, 0, 0.01));
}

TEST_P(Avoidance, HuntersSurroundAPlayerAndCatchItWithoutWalkingThrough) {
  add_avoider<Navigate>(*this, "a", Target::nearest("player"));
  for (int i = 0; i < 20; ++i) spawn("a", direction_of(static_cast<float>(i)) * static_cast<float>(8 + i));
  const Film film = run(20, [](World& world) {
    if (world.tick() == 0) world.apply(Join{});
  });
  EXPECT_GE(film.least(closest_pair), 0.9F);
  EXPECT_THAT(film.count<Contact>(), testing::AllOf(testing::Ge(2), testing::Le(20)));
  EXPECT_THAT(film.last().back().position, IsNear(0, 0, 1e-3));
}

TEST(Crowds, ThatCrossEveryWayAllArriveWithNoDeepOverlap) {
  const Definition definition = crowd_workload(30);
  World world(definition);
  float deepest = 0;
  for (; world.tick() < 1200; world.step()) deepest = std::max(deepest, deepest_overlap(world, 0.6F));
  EXPECT_LT(deepest, 0.1F);
  for (AgentId id = 1; id <= 900; ++id)
    EXPECT_LT(distance(world.find(id).value().position, definition.spawns[id - 1].goal.value()), 0.1F) << id;
}

TEST(Evacuation, DoorsPassOneToTwoAndAHalfPeopleAMetreEachSecondAndNeverJam) {
  World world = make_world(load_scenario("evacuation"));
  const auto outside_at = [&](std::uint64_t second) {
    while (world.tick() < 30 * second) world.step();
    return static_cast<double>(
        std::ranges::count_if(agents_of(world), [](const AgentInfo& agent) { return agent.body.position.x > 28; }));
  };
  const double early = outside_at(20);
  EXPECT_THAT((outside_at(60) - early) / 40 / (2 * 1.2), testing::AllOf(testing::Gt(1), testing::Lt(2.5)));
  EXPECT_EQ(outside_at(180), 400);
}

TEST(HalfPlanes, NoAllowedVelocityIsNearerThanTheAnswer) {
  expect_property(30, [] {
    std::vector<HalfPlane> planes(draw_int(1, 8));
    Vec2s wanted;
    for (std::size_t lane = 0; lane < kMaxLanes; ++lane) {
      const Vec2 allowed = draw_point(Box::around({}, 3));
      wanted.set(lane, truncate(draw_point(Box::around({}, 5)), 5));
      for (HalfPlane& plane : planes) {
        plane.normal.set(lane, direction_of(static_cast<float>(draw_int(0, 16)) * kPi / 8));  // some are parallel
        plane.offset[lane] = dot(plane.normal[lane], allowed) - draw_float(0.01F, 2);
      }
    }
    std::vector<HalfPlane> used = planes;
    const Vec2s answers = HalfPlanes(used, 5).nearest(wanted);
    for (std::size_t lane = 0; lane < kMaxLanes; ++lane) {
      const auto fits = [&](Vec2 v, float slack) {
        return length(v) <= 5 + slack && std::ranges::all_of(planes, [&](const HalfPlane& plane) {
                 return dot(plane.normal[lane], v) >= plane.offset[lane] - slack;
               });
      };
      RC_ASSERT(fits(answers[lane], 1e-3F));
      for (int i = 0; i < 2500; ++i) {
        const int row = i / 50;
        const Vec2 other = Vec2{static_cast<float>(i % 50 - 25), static_cast<float>(row - 25)} / 5;
        RC_ASSERT(!fits(other, 0) || distance(other, wanted[lane]) > distance(answers[lane], wanted[lane]) - 1e-3F);
      }
    }
  });
}

}  // namespace
}  // namespace drover
