// Steering less often than every tick, and levels of detail.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "server/scenario/scenario.h"
#include "tests/support/matchers.h"
#include "tests/support/workloads.h"

namespace drover {
namespace {

World world_of(const std::string& rest) {
  return make_world(parse_scenario("s.toml", R"(
    world = { size = [1000, 1000], tick_rate = 60 }
    player = { spawn = [100, 500], view_radius = 40, max_speed = 10 }
    )" + rest));
}

void run(World& world, float seconds) {
  for (auto left = std::lround(seconds * 60); left > 0; --left) world.step();
}

AgentInfo agent(const World& world, AgentId id) { return world.living_agent(id, "id"); }

std::vector<Body> bodies_of(const World& world) {
  std::vector<Body> bodies;
  world.for_each_agent([&](const AgentInfo& one) { bodies.push_back(one.body); });
  return bodies;
}

TEST(SteeringRate, AThirdOfTheAgentsSteerInEachTickAndAllMove) {
  World world = world_of(R"(
    kinds.a = { steering_rate = 20, max_force = 1, behaviors = [{ type = "seek", target = [990, 500] }] }
    spawns = [{ kind = "a", count = 900, area = [100, 100, 400, 800] }])");
  run(world, 0.05F);
  std::vector<int> turns(900);
  for (int tick = 0; tick < 6; ++tick) {
    const std::vector<Body> before = bodies_of(world);
    world.step();
    const std::vector<Body> after = bodies_of(world);
    int steered = 0;
    for (std::size_t i = 0; i < after.size(); ++i) {
      const int turn = after[i].velocity != before[i].velocity ? 1 : 0;
      steered += turn;
      turns[i] += turn;
      EXPECT_GT(after[i].position.x, before[i].position.x);
    }
    EXPECT_NEAR(steered, 300, 5);
  }
  EXPECT_THAT(turns, testing::Each(2));
}

TEST(SteeringRate, ArrivingDoesNotOvershootAndWallsHoldAtAnyRate) {
  for (const char* motion : {"dynamic", "kinematic"}) {
    for (const int rate : {20, 5, 2}) {
      World world = world_of(fmt::format(R"(
        kinds.a = {{ steering_rate = {0}, motion = "{1}", behaviors = [{{ type = "arrive", target = [130, 100] }}] }}
        kinds.b = {{ steering_rate = {0}, motion = "{1}", behaviors = [{{ type = "flee", target = [0, 300] }}] }}
        spawns = [{{ kind = "a", at = [100, 100] }}, {{ kind = "b", at = [100, 300] }}]
        obstacles = [{{ wall = [[110, 200], [110, 400]] }}])",
                                         rate, motion));
      for (int tick = 0; tick < 1500; ++tick) {
        world.step();
        ASSERT_LT(agent(world, 1).body.position.x, 130.02F) << motion << rate;
        ASSERT_LT(agent(world, 2).body.position.x, 109.51F) << motion << rate;
      }
      EXPECT_THAT(agent(world, 1).body.position, IsNear(130, 100, 0.1)) << motion << rate;
    }
  }
}

TEST(SteeringRate, ACrossingCrowdArrivesWithoutOverlap) {
  Definition definition = crowd_workload(14);
  definition.world.tick_rate = 60;
  definition.kinds[0].steering_rate = 20;
  World world(definition);
  for (int tick = 0; tick < 60 * 70; ++tick) {
    world.step();
    ASSERT_LT(deepest_overlap(world, 0.6F), 0.1F) << tick;
  }
  for (const Body& body : bodies_of(world))
    EXPECT_LT(distance(body.position, definition.spawns[body.id - 1].goal.value_or(Vec2{})), 1.5F) << body.id;
}

constexpr const char* kDeer = R"(
  [kinds.deer]
  slow_distance = 50
  sleep_distance = 100
  wake_time = 1
  behaviors = [{ type = "wander" }]
)";

TEST(LevelOfDetail, EachAgentHasTheLevelOfItsNearestPlayer) {
  World world = world_of(std::string(R"(spawns = [{ kind = "deer", count = 20000 }])") + kDeer);
  for (int i = 0; i < 12; ++i) {
    const auto step = static_cast<float>(i);
    world.apply(Teleport{world.apply(Join{"p"}).agent, {50 + 80 * step, 30 + 7 * step * step}});
  }
  for (int tick = 0; tick < 20; ++tick) {
    const std::vector<Body> before = bodies_of(world);
    const std::vector<Body> players = world.players();
    world.step();
    DetailCounts counts;
    for (const Body& body : std::span(before).first(20'000)) {
      float nearest = kUnlimited;
      for (const Body& player : players) nearest = std::min(nearest, length_squared(player.position - body.position));
      const auto expected = static_cast<Detail>((nearest > 50 * 50 ? 1 : 0) + (nearest > 100 * 100 ? 1 : 0));
      ASSERT_EQ(agent(world, body.id).detail, expected) << body.id;
      counts.slow += expected == Detail::kSlow ? 1 : 0;
      counts.asleep += expected == Detail::kAsleep ? 1 : 0;
    }
    EXPECT_EQ(world.detail_counts().slow, counts.slow);
    EXPECT_EQ(world.detail_counts().asleep, counts.asleep);
  }
}

TEST(LevelOfDetail, ASleeperIsUnderWayBeforeAPlayerCanSeeItHoweverNearItMaySleep) {
  World world = world_of(R"(
    kinds.deer = { sleep_distance = 1, behaviors = [{ type = "seek", target = [300, 990] }] }
    spawns = [{ kind = "deer", at = [300, 500], speed = 2 }])");
  const AgentId player = world.apply(Join{"p"}).agent;
  run(world, 1);
  EXPECT_EQ(agent(world, 1).detail, Detail::kAsleep);
  EXPECT_EQ(agent(world, 1).body.position, (Vec2{300, 500}));
  EXPECT_EQ(agent(world, 1).body.velocity, Vec2{});
  while (distance(agent(world, player).body.position, agent(world, 1).body.position) > 42 && world.tick() < 3000) {
    world.apply(MovePlayer{player, agent(world, 1).body.position});
    world.step();
  }
  EXPECT_EQ(agent(world, 1).detail, Detail::kFull);
  EXPECT_GT(length(agent(world, 1).body.velocity), 4);
}

TEST(LevelOfDetail, ACommandWakesAnAgentForItsWakeTime) {
  const std::vector<Command> commands{Impulse{1, {1, 0}}, Teleport{1, {600, 600}}, SetTarget{{.kind = "deer"}},
                                      SetGoal{{.agent = 1}}};
  for (const Command& command : commands) {
    World world = world_of(std::string(R"(spawns = [{ kind = "deer", at = [500, 500] }])") + kDeer);
    world.step();
    ASSERT_EQ(agent(world, 1).detail, Detail::kAsleep);
    ASSERT_FALSE(world.apply(command).refusal);
    run(world, 0.9F);
    EXPECT_GT(length(agent(world, 1).body.velocity), 1) << command.index();
    run(world, 0.2F);
    EXPECT_EQ(agent(world, 1).detail, Detail::kAsleep) << command.index();
  }
}

TEST(LevelOfDetail, AnAgentThatIsSentSomewhereGetsThereAndThenSleeps) {
  World world = world_of(R"(
    kinds.unit = { sleep_distance = 100, wake_time = 0, behaviors = [{ type = "arrive", target = "goal" }] }
    kinds.stray = { sleep_distance = 100, wake_time = 1, behaviors = [{ type = "wander" }] }
    spawns = [{ kind = "unit", at = [500, 500] }, { kind = "stray", at = [500, 700] }])");
  world.step();
  world.apply(SetGoal{{.agents = {1, 2}}, Vec2{560, 500}});
  run(world, 20);
  EXPECT_THAT(agent(world, 1).body.position, IsNear(560, 500, 0.6));
  EXPECT_EQ(agent(world, 1).detail, Detail::kAsleep);
  EXPECT_EQ(agent(world, 2).detail, Detail::kAsleep) << "it has a goal, and nothing that takes it there";
}

TEST(LevelOfDetail, AWaitOnTheWayToAGoalDoesNotStrandAnAgent) {
  World world = world_of(R"(
    kinds.unit = { sleep_distance = 100, wake_time = 3, behaviors = [{ type = "seek", target = "goal" }] }
    spawns = [{ kind = "unit", at = [500, 500] }]
    obstacles = [{ wall = [[530, 400], [530, 600]], closed_for = 8 }])");
  world.apply(SetGoal{{.agent = 1}, Vec2{560, 500}});
  run(world, 16);
  EXPECT_GT(agent(world, 1).body.position.x, 555);
}

TEST(LevelOfDetail, CountsDistanceAcrossAWrappingEdge) {
  World world = make_world(parse_scenario("s.toml", std::string(R"(
    world = { size = [1000, 1000], edges = "wrap" }
    player.spawn = [990, 500]
    spawns = [{ kind = "deer", at = [10, 500] }])") + kDeer));
  world.apply(Join{"p"});
  world.step();
  EXPECT_EQ(agent(world, 1).detail, Detail::kFull);
}

TEST(LevelOfDetail, ABodyOrAMovingObstacleWakesTheSleeperThatItTouches) {
  World world = world_of(R"(
    kinds.deer = { sleep_distance = 100, avoidance = true, wake_time = 60 }
    kinds.cart = { avoidance = true, behaviors = [{ type = "seek", target = "deer" }] }
    spawns = [{ kind = "deer", at = [500, 500] }, { kind = "deer", at = [510, 800] }, { kind = "deer", at = [900, 900] },
              { kind = "cart", at = [490, 500] }]
    paths.rail.points = [[500, 800], [540, 800]]
    obstacles = [{ circle = { center = [500, 800], radius = 2 }, path = "rail", speed = 3 }])");
  run(world, 0.5F);
  EXPECT_EQ(world.detail_counts().asleep, 3);
  run(world, 6);
  EXPECT_EQ(agent(world, 1).detail, Detail::kFull);
  EXPECT_EQ(agent(world, 2).detail, Detail::kFull);
  EXPECT_EQ(agent(world, 3).detail, Detail::kAsleep);
}

TEST(LevelOfDetail, IsOffByDefaultAndCanBeSwitchedWhileTheWorldRuns) {
  World world = world_of(R"(
    kinds.deer.behaviors = [{ type = "wander" }]
    spawns = [{ kind = "deer", count = 10 }])");
  world.step();
  EXPECT_EQ(world.detail_counts().asleep + world.detail_counts().slow, 0);
  ASSERT_FALSE(
      world.apply(DefineKind{.name = "deer", .settings = {Data::Table{{"sleep_distance", Data(80.F)}}}}).refusal);
  world.step();
  EXPECT_EQ(world.detail_counts().asleep, 10);
  ASSERT_FALSE(world.apply(DefineKind{.name = "deer", .settings = {Data::Table{{"sleep_distance", Data{}}}}}).refusal);
  run(world, 1);
  EXPECT_EQ(world.detail_counts().asleep, 0);
  EXPECT_GT(length(agent(world, 1).body.velocity), 1);
}

}  // namespace
}  // namespace drover
