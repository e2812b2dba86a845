// Touches, lifetimes, and what commands do to an agent's speed.
#include <gmock/gmock.h>

#include "common/geometry/trigonometry.h"
#include "tests/support/matchers.h"
#include "tests/support/property.h"
#include "tests/support/rig.h"

namespace drover {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* kFiringRange = R"(
  world = { size = [200, 200], tick_rate = 20 }
  player.spawn = [100, 20]
  obstacles = [{ wall = [[150, 0], [150, 200]] }]
  kinds.post = { radius = 0.3, team = 2 }
  kinds.arrow = { radius = 0.05, max_speed = 200, team = 1, contacts = ["enemy", "walls"], lifetime = 2 }
  kinds.runner = { max_speed = 4, behaviors = [{ type = "seek", target = [140, 100] }] })";

AgentId add(World& world, const std::string& kind, Vec2 at, Vec2 velocity = {}) {
  return world.apply(Spawn{{.kind = {kind}, .at = at, .velocity = velocity}}).agent;
}

/// What was touched, in order. kNoAgent is a wall.
std::vector<AgentId> touched_during(World& world, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) world.step();
  std::vector<AgentId> others;
  for (const Event& event : world.events()) {
    if (const auto* touched = std::get_if<Touched>(&event)) others.push_back(touched->other);
  }
  world.clear_events();
  return others;
}

TEST(Contacts, AFastProjectileHitsWhateverIsOnItsLineAndNothingBesideIt) {
  expect_property(60, [] {
    World world = world_from(kFiringRange);
    const Vec2 way = direction_of(draw_float(0, 6.28F));
    const float aside = draw_float(-0.7F, 0.7F);
    RC_PRE(std::abs(std::abs(aside) - 0.35F) > 0.02F);
    const AgentId post = add(world, "post", {75, 100});
    add(world, "arrow", Vec2{75, 100} - way * draw_float(2, 20) + right_of(way) * aside, way * draw_float(100, 200));
    RC_ASSERT(touched_during(world, 5) == (std::abs(aside) < 0.35F ? std::vector{post} : std::vector<AgentId>{}));
  });
}

TEST(Contacts, ComeInTheOrderOfImpactAndNeverThroughAWall) {
  World world = world_from(kFiringRange);
  const AgentId far = add(world, "post", {148, 100});
  const AgentId near = add(world, "post", {145, 100});
  add(world, "post", {150.31F, 100});
  world.apply(SetTeam{{add(world, "post", {146, 100})}, 1});
  add(world, "arrow", {142, 100}, {200, 0});
  EXPECT_THAT(touched_during(world, 10), ElementsAre(near, far, kNoAgent));
}

TEST(Contacts, ATouchThatLastsIsReportedOnce) {
  World world = world_from(kFiringRange);
  const AgentId post = add(world, "post", {50, 50});
  const AgentId arrow = add(world, "arrow", {50.1F, 50});
  EXPECT_THAT(touched_during(world, 10), ElementsAre(post));
  world.apply(Teleport{arrow, {60, 50}});
  EXPECT_THAT(touched_during(world, 2), IsEmpty());
  world.apply(Teleport{arrow, {50, 50.1F}});
  EXPECT_THAT(touched_during(world, 2), ElementsAre(post));
}

TEST(Lifetime, RemovesEachAgentThatLongAfterItsOwnSpawn) {
  World world = world_from(kFiringRange);
  const AgentId first = add(world, "arrow", {10, 10});
  touched_during(world, 10);
  const AgentId second = add(world, "arrow", {20, 10});
  // An agent outlasts the tick of its last move, so that the rules can still read it when they hear of a hit.
  touched_during(world, 30);
  EXPECT_TRUE(world.find(first));
  touched_during(world, 1);
  EXPECT_FALSE(world.find(first));
  touched_during(world, 9);
  EXPECT_TRUE(world.find(second));
  touched_during(world, 1);
  EXPECT_FALSE(world.find(second));
}

TEST(SpeedScale, SlowsHastensAndRootsAnNpc) {
  World world = world_from(kFiringRange);
  const AgentId runner = add(world, "runner", {10, 100});
  for (const float scale : {0.5F, 2.F, 0.F, 1.F}) {
    ASSERT_FALSE(world.apply(SetSpeed{{runner}, scale}).refusal);
    touched_during(world, 60);
    const Vec2 before = world.living_agent(runner, "test").body.position;
    touched_during(world, 20);
    EXPECT_NEAR(distance(before, world.living_agent(runner, "test").body.position), 4 * scale, 0.01) << scale;
  }
  EXPECT_TRUE(world.apply(SetSpeed{{runner}, -1}).refusal);
}

TEST(Knock, CarriesAPlayerAlongAWallAndNeverThroughIt) {
  World world = world_from(kFiringRange);
  const AgentId player = world.apply(Join{}).agent;
  world.apply(Teleport{player, {148, 50}});
  ASSERT_FALSE(world.apply(Impulse{player, {500, 20}}).refusal);
  touched_during(world, 60);
  const Vec2 end = world.living_agent(player, "test").body.position;
  EXPECT_NEAR(end.x, 149.5, 0.05);
  EXPECT_GT(end.y, 51);
}

}  // namespace
}  // namespace drover
