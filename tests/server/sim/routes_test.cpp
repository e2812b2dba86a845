// Routes to targets that change, through gaps that a body only just fits, into solids, and back to a path.
#include "tests/support/agents.h"
#include "tests/support/property.h"
#include "tests/support/scene_suite.h"

namespace drover {
namespace {

DROVER_SCENE_SUITE(Routes);

TEST(NarrowGaps, AreTakenExactlyIfTheBodyFitsAtAnyAngleAndDepth) {
  expect_property(60, [] {
    TestScene scene({draw_int(0, 360), 20});
    const bool fits = draw_int(0, 4) > 0;
    const float half = (fits ? draw_float(1.01F, 2.2F) : draw_float(0.7F, 0.98F)) * 0.5F;
    const float depth = draw_flag() ? 0.01F : draw_float(0.05F, 3);
    scene.add_wall({{-9, -6}, {9, -6}, {9, 6}, {-9, 6}, {-9, -6}});
    for (const float side : {-1.F, 1.F})
      scene.add_polygon({{-depth, side * half}, {depth, side * half}, {depth, side * 6}, {-depth, side * 6}});
    scene.add_kind("a", {aimed<Navigate>(Target::goal())});
    const Vec2 goal{7, draw_float(-4, 4)};
    scene.spawn_with_goal("a", {-7, draw_float(-4, 4)}, goal);
    scene.definition.spawns[0].count = draw_flag() ? 1 : 8;
    const Film film = scene.run(15);
    RC_ASSERT((distance(film.last()[0].position, goal) < 0.1F) == fits);
    RC_ASSERT((film.count<Unreachable>() == 0) == fits);
  });
}

TEST_P(Routes, ANarrowGapOpensAndClosesWithItsDoor) {
  add_wall({{-9, -6}, {9, -6}, {9, 6}, {-9, 6}, {-9, -6}});
  add_wall({{0, -6}, {0, -0.55F}});
  add_wall({{0, 6}, {0, 0.55F}});
  definition.obstacles.push_back({.wall = placed({{0, -0.55F}, {0, 0.55F}}), .open_for_s = 10, .closed_for_s = 6});
  add_kind("a", {aimed<Navigate>(Target::goal())});
  spawn_with_goal("a", {-7, 4}, {7, 4});
  const Film film = run(15);
  EXPECT_LT(film.at(6)[0].position.x, 0);
  EXPECT_THAT(film.last()[0].position, IsNear(7, 4, 0.1));
}

TEST_P(Routes, AnAgentThatIsWedgedInSaysThatItsGoalIsUnreachable) {
  add_wall({{-0.5F, -0.5F}, {0.5F, -0.5F}, {0.5F, 0.5F}, {-0.5F, 0.5F}, {-0.5F, -0.5F}});
  add_kind("a", {aimed<Navigate>(Target::goal())}).radius = 0.49F;
  spawn_with_goal("a", {}, {10, 0});
  EXPECT_EQ(run(5).count<Unreachable>(), 1);
}

TEST_P(Routes, ASecondTargetGivenDuringASearchGetsItsOwnRoute) {
  definition.world.planning_budget = 20'000;
  add_wall({{0, -25}, {0, 25}});
  add_wall({{0, 0}, {30, 0}});
  add_kind("dog", {aimed<Navigate>(Target::goal())});
  add_kind("post");
  spawn("dog", {-10, 0});
  spawn("post", {10, -10});
  spawn("post", {10, 10});
  const Film film = run(25, [](World& world) {
    if (world.tick() == 0 || world.tick() == 3)
      world.apply(SetTarget{.who = {.agent = 1}, .target = world.tick() == 0 ? 2U : 3U});
  });
  EXPECT_THAT(film.last()[0].position, IsNear(10, 10, 0.1));
}

TEST_P(Routes, AGoalInASolidIsMetOnTheNearSideUnlessItIsJustInsideAnother) {
  add_polygon({{-6, -4}, {6, -4}, {6, 4}, {-6, 4}});
  add_kind("a", {aimed<Navigate>(Target::goal())});
  for (const int count : {1, 10}) {
    for (const Vec2 start : {Vec2{15, 0}, Vec2{-15, 1}, Vec2{0, 15}, Vec2{1, -15}}) {
      definition.spawns.clear();
      spawn_with_goal("a", start, {});
      definition.spawns[0].count = count;
      EXPECT_GT(dot(run(10).last()[0].position, normalize(start)), 4)
          << count << " from " << start.x << ", " << start.y;
    }
    definition.spawns[0].goal = placed({0, 3.8F});
    EXPECT_THAT(run(15).last()[0].position, IsNear(0, 4.8, 1));
  }
}

TEST_P(Routes, AGuardFindsItsWayBackToItsPathFromARoom) {
  add_path("beat", {{-10, 0}, {10, 0}, {10, -8}, {-10, -8}}, true);
  add_wall({{-5, 12}, {-5, 3}, {5, 3}, {5, 12}});
  add_kind("guard", {FollowPath{.path = {"beat"}}});
  spawn("guard", {0, 5});
  const Film film = run(30);
  EXPECT_EQ(film.visited(0, {{10, 0}, {10, -8}, {-10, -8}, {-10, 0}}, 1), 4);
  EXPECT_EQ(film.count<Stuck>() + film.count<Arrived>(), 0);
}

TEST_P(Routes, AGuardGoesRoundAWallAcrossItsPathOrIsStuckIfThereIsNoWayRound) {
  add_path("beat", {{-10, 0}, {10, 0}});
  add_wall({{0, 4}, {0, -4}});
  add_kind("guard", {FollowPath{.path = {"beat"}}});
  spawn("guard", {-10, 0});
  EXPECT_THAT(run(15).last()[0].position, IsNear(10, 0, 0.1));
  add_wall({{0, -4}, {-15, -4}, {-15, 4}, {0, 4}});
  EXPECT_EQ(run(15).count<Stuck>(), 1);
}

/// A 30 x 20 map with one block of cells, from (14, 8) to (16, 12).
Definition map_with_a_block() {
  TileMap tiles(30, 20, 1);
  tiles.for_each_cell({{14.5F, 8.5F}, {15.5F, 11.5F}}, [&](int x, int y) { tiles.set_cost(x, y, TileMap::kBlocked); });
  return {.world = {.size = tiles.size(), .tick_rate = 30}, .tiles = std::make_shared<TileMap>(tiles)};
}

TEST(MapCells, GiveCoverToAnAgentThatHides) {
  Definition definition = map_with_a_block();
  definition.kinds = {{.name = "a", .behaviors = {{aimed<Hide>(Target::at({3, 10}))}}}};
  definition.spawns = {{.kind = {"a"}, .at = Vec2{12, 10}}};
  World world(definition);
  while (world.tick() < 300) world.step();
  const Body body = world.find(1).value();
  EXPECT_FALSE(world.arena().is_open({3, 10}, body.position));
  EXPECT_THAT(body.position, IsNear(17.5, 10, 1.6));
  EXPECT_LT(length(body.velocity), 0.01F);
}

TEST(MapCells, RepelAsAPolygonOfTheSameShapeDoes) {
  Definition cells = map_with_a_block();
  cells.fields = {{"walls", RepelField{.from = {"obstacles"}, .strength = 8}}};
  Definition shape = cells;
  shape.tiles.reset();
  shape.obstacles = {{.polygon = {{14, 8}, {16, 8}, {16, 12}, {14, 12}}}};
  const std::vector<Vec2> points{{12, 10}, {15, 5.5F}, {18, 14}, {3, 2}, {16.7F, 11}};
  const std::array<std::uint32_t, 1> field{0};
  const std::vector<Vec2> expected = World(shape).sample_fields(field, points);
  const std::vector<Vec2> actual = World(cells).sample_fields(field, points);
  EXPECT_THAT(actual[0], IsNear(-2, 0, 1e-4));
  for (std::size_t i = 0; i < points.size(); ++i)
    EXPECT_THAT(actual[i], IsNear(expected[i].x, expected[i].y, 1e-4)) << i;
}

}  // namespace
}  // namespace drover
