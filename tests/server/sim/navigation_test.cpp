#include "server/sim/systems/navigation/a_star.h"
#include "server/sim/systems/navigation/flow_field.h"
#include "tests/support/agents.h"
#include "tests/support/property.h"
#include "tests/support/scene_suite.h"
#include "tests/support/workloads.h"

namespace drover {
namespace {

/// Bellman and Ford's relaxation in doubles: the least cost from each cell to the goal.
std::vector<double> least_costs(const TileMap& map, int goal_x, int goal_y) {
  std::vector<double> costs(map.costs().size(), kUnlimited);
  const auto at = [&](int x, int y) -> double& { return costs[y * map.width() + x]; };
  const auto is_open = [&](int x, int y) { return map.contains(x, y) && !map.is_blocked(x, y); };
  at(goal_x, goal_y) = 0;
  for (std::vector<double> before; before != costs;) {
    before = costs;
    map.for_each_cell({{}, map.size()}, [&](int x, int y) {
      for (int way = 0; way < 9; ++way) {
        const int to_x = x + way % 3 - 1;
        const int to_y = y + way / 3 - 1;
        if (!is_open(x, y) || !is_open(to_x, to_y) || !is_open(to_x, y) || !is_open(x, to_y)) continue;
        at(x, y) = std::min(
            at(x, y), at(to_x, to_y) + std::hypot(to_x - x, to_y - y) * (map.cost(x, y) + map.cost(to_x, to_y)) / 8);
      }
    });
  }
  return costs;
}

TEST(Planners, BothFindTheLeastCostOverTerrainASliceAtATime) {
  expect_property(150, [] {
    TileMap map(draw_int(2, 16), draw_int(2, 16), 1);
    const bool terrain = draw_flag();
    map.for_each_cell({{}, map.size()}, [&](int x, int y) {
      if (terrain) map.set_cost(x, y, static_cast<std::uint8_t>(draw_flag() ? draw_int(1, 12) : draw_int(1, 256)));
      if (draw_int(0, 4) == 0 && x + y > 0 && x < map.width() - 1) map.set_cost(x, y, TileMap::kBlocked);
    });
    const int goal_y = draw_int(0, map.height());
    const double expected = least_costs(map, map.width() - 1, goal_y).front();
    const NavGrid grid(map);
    const Node start = grid.node(0, 0);
    const Node goal = grid.node(map.width() - 1, goal_y);

    AStar a_star;
    FlowSolver flow;
    a_star.start(grid, start, goal);
    flow.start(grid, {.goals = {goal}, .targets = {grid.position(goal)}, .users = {start}});
    for (std::int64_t budget = 7; !a_star.advance(budget); budget = 7) RC_ASSERT(budget > -AStar::kWorkPerNode);
    for (std::int64_t budget = 7; !flow.advance(budget, 1 << 20); budget = 7) RC_ASSERT(budget == 0);
    RC_ASSERT(a_star.reached_goal() == std::isfinite(expected));
    RC_ASSERT(flow.field().get(start).is_unreachable() == !std::isfinite(expected));
    for (const std::uint64_t cost : {a_star.cost(), flow.cost(start)}) {
      RC_ASSERT(!std::isfinite(expected) || std::abs(static_cast<double>(cost) / NavGrid::kUnitCost - expected) < 1e-3);
    }
  });
}

TEST(Tiles, StopABodyAndItsSightJustAsTheSameSquaresWould) {
  expect_property(200, [] {
    auto tiles = std::make_shared<TileMap>(12, 12, draw_float(0.3F, 3));
    std::vector<Obstacle> squares;
    for (int i = draw_int(1, 25); i > 0; --i) {
      const int x = draw_int(0, 12);
      const int y = draw_int(0, 12);
      tiles->set_cost(x, y, TileMap::kBlocked);
      squares.push_back({.shape = Obstacle::Shape::kPolygon,
                         .points = {tiles->corner(x, y), tiles->corner(x + 1, y), tiles->corner(x + 1, y + 1),
                                    tiles->corner(x, y + 1)}});
    }
    const Arena by_tiles(tiles->size(), Edges::kWall, {}, tiles);
    const Arena by_squares(tiles->size(), Edges::kWall, squares);
    const float radius = draw_float(0.01F, 0.7F) * tiles->cell_size();
    for (int i = 0; i < 20; ++i) {
      const Vec2 from = draw_point({{}, tiles->size()});
      const Vec2 to = draw_point({{}, tiles->size()});
      RC_ASSERT(by_tiles.is_clear(from, radius) == by_squares.is_clear(from, radius));
      if (!by_tiles.is_clear(from, radius)) continue;
      RC_ASSERT(by_tiles.is_open(from, to, radius) == by_squares.is_open(from, to, radius));
      RC_ASSERT(by_squares.is_clear(by_tiles.slide(from, radius, to - from).position, radius - 0.002F));
    }
  });
}

/// Each scene is run by one agent, which gets a route of its own, and by a group, which shares a field.
class Navigating : public SceneTest {
 protected:
  template <typename Check>
  void by_both_planners(Vec2 start, Vec2 goal, float seconds, const Check& check,
                        const std::function<void(World&)>& before_tick = {}) {
    if (definition.kinds.empty()) add_kind("a", {aimed<Navigate>(Target::goal())});
    spawn_with_goal("a", start, goal);
    for (const int count : {1, 10}) {
      SCOPED_TRACE(count);
      definition.spawns.back().count = count;
      check(run(seconds, before_tick), count);
    }
  }
};
INSTANTIATE_TEST_SUITE_P(, Navigating,
                         testing::Values(Setting{0, 30}, Setting{37, 60}, Setting{213, 10}, Setting{108, 60, 20}),
                         name_setting);

float walked(const Film& film) {
  float metres = 0;
  for (std::size_t i = 1; i < film.shots.size(); ++i)
    metres += distance(film.shots[i - 1][0].position, film.shots[i][0].position);
  return metres;
}

TEST_P(Navigating, FindsADoorFourRadiiWide) {
  add_wall({{10, 3.3F}, {10, 10}, {-10, 10}, {-10, -10}, {10, -10}, {10, 2.5F}});
  add_kind("a", {aimed<Navigate>(Target::goal())}).radius = 0.2F;
  by_both_planners({0, -5}, {20, -5}, 15, [](const Film& film, int count) {
    EXPECT_THAT(film.last()[0].position, IsNear(20, -5, 0.02));
    EXPECT_EQ(film.count<Arrived>(), count);
    EXPECT_EQ(film.count<Unreachable>() + film.count<Stuck>(), 0);
  });
}

TEST_P(Navigating, FindsItsWayOutOfATrapByNearlyTheShortestLine) {
  add_wall({{-10, -6}, {5, -6}, {5, 6}, {-10, 6}});
  by_both_planners({}, {15, 0}, 20, [](const Film& film, int /*count*/) {
    EXPECT_THAT(film.last()[0].position, IsNear(15, 0, 0.02));
    EXPECT_THAT(walked(film), testing::AllOf(testing::Gt(38.3F), testing::Lt(44)));
  });
}

TEST_P(Navigating, IsNotRoutedThroughAGapThatItDoesNotFit) {
  add_wall({{0, -20}, {0, -0.48F}});
  add_wall({{0, 20}, {0, 0.48F}});
  by_both_planners({-5, 0}, {5, 0}, 15,
                   [](const Film& film, int /*count*/) { EXPECT_THAT(film.last()[0].position, IsNear(5, 0, 0.02)); });
}

TEST_P(Navigating, GoesAsNearAsItCanToWhatIsShutInOrSolidAndSaysSoOnce) {
  add_wall({{-10, -3}, {10, -3}, {10, 20}, {-10, 20}, {-10, -3}});
  const auto check = [](const Film& film, int count) {
    EXPECT_THAT(film.last()[0].position, IsNear(0, -3.8, 1.5));
    EXPECT_LT(length(film.last()[0].velocity), 0.01F);
    EXPECT_EQ(film.count<Unreachable>(), count);
    EXPECT_EQ(film.count<Arrived>(), 0);
  };
  by_both_planners({0, 30}, {}, 25, check);
  std::swap(definition.obstacles[0].wall, definition.obstacles[0].polygon);
  definition.spawns.clear();
  by_both_planners({0, 30}, {}, 25, check);
}

TEST_P(Navigating, ReroutesWhenADoorShutsAndABarricadeGoes) {
  add_wall({{0, -2}, {0, -15}, {-30, -15}, {-30, 15}, {0, 15}});
  add_wall({{0, 2}, {0, 11}});
  definition.obstacles.push_back({.wall = placed({{0, -2}, {0, 2}}), .name = "door", .open = true});
  const auto rate = static_cast<std::uint64_t>(GetParam().tick_rate);
  const auto meddle = [&](World& world) {
    if (world.tick() == rate) world.apply(SetDoor{"door", false});
    if (world.tick() == 2 * rate) world.apply(AddObstacle{{.wall = placed({{0, 11}, {0, 15}}), .name = "barricade"}});
    if (world.tick() == 10 * rate) world.apply(RemoveObstacle{"barricade"});
  };
  by_both_planners(
      {-25, 0}, {10, 0}, 22,
      [](const Film& film, int count) {
        EXPECT_THAT(film.at(10)[0].position, IsNear(10, 0, 10.5 + 0.57))
            << "as near as the door allows, to within a node";
        EXPECT_EQ(film.visited(0, {{0, 12}, {10, 0}}, 1.5F), 2);
        EXPECT_EQ(film.count<Unreachable>(), count);
        EXPECT_EQ(film.count<Arrived>(), count);
      },
      meddle);
}

TEST_P(Navigating, ChasesThePlayerWhoIsNearestByWayAndKeepsUpAsItMoves) {
  add_wall({{-2, -40}, {-2, 40}});
  add_wall({{6, -4}, {6, 4}});
  add_kind("a", {aimed<Navigate>(Target::nearest("player"))});
  spawn("a", {});
  definition.player.max_speed = 1000;
  const Film film = run(16, [&](World& world) {
    if (world.tick() == 0) {
      for (const Vec2 corner : {Vec2{0, -45}, Vec2{-4, -45}, Vec2{-4, 0}})
        world.apply(MovePlayer{corner.x == 0 ? world.apply(Join{}).agent : 2, placed(corner)});
      world.apply(MovePlayer{world.apply(Join{}).agent, placed({0, 9})});
    }
    world.apply(MovePlayer{3, placed({12, std::max(9 - 2 * static_cast<float>(world.tick()) * dt(), -9.F)})});
  });
  EXPECT_THAT(film.last()[0].position, IsNear(12, -9, 0.1));
}

/// A 40 x 21 map, with a wall down its middle that has the given gaps.
Definition walled_map(const std::vector<int>& gap_rows, const std::function<void(TileMap&)>& more = {}) {
  TileMap tiles(40, 21, 1);
  for (int y = 0; y < 21; ++y)
    tiles.set_cost(20, y, std::ranges::count(gap_rows, y) > 0 ? TileMap::kOrdinary : TileMap::kBlocked);
  if (more) more(tiles);
  return {.world = {.size = tiles.size(), .tick_rate = 30},
          .kinds = {{.name = "a", .behaviors = {{aimed<Navigate>(Target::goal())}}}},
          .spawns = {{.kind = {"a"}, .at = Vec2{5.5F, 4.5F}, .goal = Vec2{35.5F, 4.5F}}},
          .tiles = std::make_shared<TileMap>(tiles)};
}

/// For each agent that has crossed the wall, the row in which it did.
std::vector<int> crossings(const Definition& definition, int ticks) {
  World world(definition);
  std::map<AgentId, int> rows;
  for (int tick = 0; tick < ticks; ++tick) {
    world.step();
    for (const AgentInfo& agent : agents_of(world)) {
      if (const Body& body = agent.body; body.position.x > 20.5F)
        rows.emplace(body.id, static_cast<int>(body.position.y));
    }
  }
  std::vector<int> result(rows.size());
  std::ranges::transform(rows, result.begin(), [](const auto& entry) { return entry.second; });
  return result;
}

TEST(NavigatingAMap, ABodyTakesTheNearestGapThatFitsItExactlyOrBetter) {
  Definition definition = walled_map({6, 15, 16});
  EXPECT_THAT(crossings(definition, 400), testing::ElementsAre(6));
  definition.kinds[0].radius = 0.9F;
  EXPECT_THAT(crossings(definition, 400), testing::ElementsAre(testing::AnyOf(15, 16)));
}

TEST(NavigatingAMap, AHeavyOrSluggishBodyStillEntersADoorOfJustItsWidth) {
  for (const bool heavy : {true, false}) {
    Definition definition = walled_map({15});
    (heavy ? definition.kinds[0].mass : definition.kinds[0].response_time_s) = heavy ? 20 : 1;
    EXPECT_THAT(crossings(definition, 2400), testing::ElementsAre(15));
  }
}

TEST(NavigatingAMap, OfTwoWhoMeetInASingleLaneOneBacksOut) {
  Definition definition = walled_map({4}, [](TileMap& tiles) {
    tiles.for_each_cell({{17, 0}, {23, 21}},
                        [&](int x, int y) { tiles.set_cost(x, y, y == 4 ? TileMap::kOrdinary : TileMap::kBlocked); });
  });
  definition.kinds[0].radius = 0.4F;
  definition.kinds[0].avoidance = true;
  definition.spawns.push_back({.kind = {"a"}, .at = definition.spawns[0].goal, .goal = definition.spawns[0].at});
  World world(definition);
  while (world.tick() < 1800) world.step();
  EXPECT_THAT(world.find(1).value().position, IsNear(35.5, 4.5, 0.1));
  EXPECT_THAT(world.find(2).value().position, IsNear(5.5, 4.5, 0.1));
}

TEST(NavigatingAMap, WaitingAtADoorIsNotArriving) {
  Definition definition = walled_map({15, 16});
  definition.kinds[0].avoidance = true;
  definition.obstacles = {{.wall = {{20.5F, 15}, {20.5F, 17}}, .open_for_s = 0.5F, .closed_for_s = 6}};
  World world(definition);
  while (world.tick() < 900) world.step();
  EXPECT_EQ(std::ranges::count(world.events(), Event(Arrived{}).index(), &Event::index), 0);
}

TEST(NavigatingAMap, GoesRoundDearGroundEvenWithItsGoalInSight) {
  Definition definition = walled_map({3, 4, 5, 15, 16}, [](TileMap& tiles) {
    tiles.for_each_cell({{15, 0}, {25, 10}},
                        [&](int x, int y) { tiles.set_cost(x, y, tiles.is_blocked(x, y) ? TileMap::kBlocked : 40); });
  });
  EXPECT_THAT(crossings(definition, 500), testing::ElementsAre(testing::Ge(15)));
  definition.spawns[0].count = 10;
  EXPECT_THAT(crossings(definition, 500), testing::AllOf(testing::SizeIs(10), testing::Each(testing::Ge(15))));
}

TEST(NavigatingAMap, AHordeUsesTheSecondDoorOnlyIfACrowdCosts) {
  Definition definition = walled_map({2, 3, 18, 19});
  KindDefinition& kind = definition.kinds[0];
  kind.avoidance = true;
  kind.radius = 0.3F;  // so that the queue for the first door does not reach to where the second is nearer
  definition.spawns[0] = {.kind = {"a"}, .count = 120, .area = Box{{1, 1}, {17, 9}}, .goal = Vec2{31, 1}};
  const auto by_second_door = [&] {
    return std::ranges::count_if(crossings(definition, 900), [](int row) { return row > 10; });
  };
  EXPECT_LT(by_second_door(), 10);
  kind.behaviors[0].rule.as<Navigate>()->crowd_cost = 15;
  EXPECT_GT(by_second_door(), 25);
}

TEST(NavigatingAMap, EveryoneArrivesOnATinyBudgetAndATinyCache) {
  Definition definition = walled_map({16});
  definition.world.planning_budget = 3000;
  definition.world.field_cache_mib = 0.01F;
  definition.spawns.clear();
  for (int group = 0; group < 14; ++group) {
    definition.spawns.push_back(
        {.kind = {"a"}, .count = 8, .at = Vec2{15.5F, 10.5F}, .goal = Vec2{23.5F, static_cast<float>(group)}});
  }
  EXPECT_THAT(crossings(definition, 30), testing::IsEmpty());
  EXPECT_THAT(crossings(definition, 1500), testing::SizeIs(14 * 8));
}

TEST(NavigatingAMap, ABusyDoorElsewhereDoesNotHaltThoseWhoWaitForNewRoutes) {
  Definition definition = walled_map({15, 16});
  definition.world.planning_budget = 30'000;
  definition.obstacles = {{.wall = {{38, 18}, {38, 20}}, .open_for_s = 1, .closed_for_s = 1}};
  definition.spawns.clear();
  for (int i = 0; i < 15; ++i)
    definition.spawns.push_back({.kind = {"a"}, .at = Vec2{5.5F, 4.5F}, .goal = Vec2{30, static_cast<float>(i + 1)}});
  EXPECT_THAT(crossings(definition, 450), testing::SizeIs(15));
}

TEST(NavigatingAMaze, HuntersCloseOnPlayersWhoNeverStop) {
  World world(maze_workload(200));
  for (int i = 0; i < 100; ++i) world.apply(Join{});
  for (int tick = 0; tick < 900; ++tick) {
    for (const Body& player : world.players())
      world.apply(MovePlayer{player.id, player.position + direction_of(static_cast<float>(tick) / 20) / 20});
    world.step();
  }
  const auto count = [&](std::size_t index) { return std::ranges::count(world.events(), index, &Event::index); };
  EXPECT_GT(count(Event(Arrived{}).index()), 50);
  EXPECT_EQ(count(Event(Unreachable{}).index()), 0);
}

TEST(Doors, WorkByTheirTimersAndMoveBodiesClear) {
  TestScene scene;
  scene.add_kind("a");
  scene.spawn("a", {0.3F, 0});
  scene.definition.obstacles = {{.polygon = scene.placed({{-1, -5}, {1, -5}, {1, 5}, {-1, 5}}),
                                 .open = true,
                                 .open_for_s = 1,
                                 .closed_for_s = 2}};
  const Film film = scene.run(6.5F);
  EXPECT_THAT(film.at(1)[0].position, IsNear(0.3, 0, 1e-3));
  EXPECT_THAT(film.at(1.1F)[0].position, IsNear(1.5, 0, 0.7));
  EXPECT_EQ(film.count<ObstaclesChanged>(), 4);
}

}  // namespace
}  // namespace drover
