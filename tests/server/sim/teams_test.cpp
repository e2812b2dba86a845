// Teams, owners and lists of kinds as targets, and kinds that copy others.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "server/scenario/scenario.h"
#include "tests/support/agents.h"
#include "tests/support/matchers.h"
#include "tests/support/property.h"
#include "tests/support/rig.h"

namespace drover {
namespace {

/// Agent 1 has the behaviour, at (50, 50) and in `team`. Each of the others stands nearer than the next.
World world_with_chooser(const std::string& behavior, int team) {
  return world_from("kinds.chooser.behaviors = [" + behavior + R"(]
    world.size = [100, 100]
    kinds.post = {}
    kinds.tree = {}
    kinds.arrow = { targetable = false }
    spawns = [
      { kind = "chooser", at = [50, 50], team = )" +
                    std::to_string(team) + R"( },
      { kind = "arrow", at = [53, 53], team = 2 },
      { kind = "post", at = [50, 40] },
      { kind = "post", at = [38, 50], team = 1 },
      { kind = "post", at = [50, 65], team = 2 },
      { kind = "tree", at = [70, 50], team = 3 },
    ])");
}

Vec2 place_after(World world, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) world.step();
  return world.living_agent(1, "test").body.position;
}

TEST(Teams, OneKindServesEverySide) {
  for (const std::string type : {"arrive", "navigate"}) {
    SCOPED_TRACE(type);
    const auto goes_to = [&](const std::string& target, int team) {
      return place_after(world_with_chooser(fmt::format("{{ type = '{}', target = {} }}", type, target), team), 900);
    };
    EXPECT_THAT(goes_to("'enemy'", 1), IsNear(50, 65, 1.5));
    EXPECT_THAT(goes_to("'enemy'", 2), IsNear(38, 50, 1.5));
    EXPECT_THAT(goes_to("'ally'", 1), IsNear(38, 50, 1.5));
    EXPECT_THAT(goes_to("'ally'", 3), IsNear(70, 50, 1.5));
    EXPECT_THAT(goes_to("['tree', 'post']", 1), IsNear(50, 40, 1.5));
    EXPECT_THAT(goes_to("['tree', 'ally']", 2), IsNear(50, 65, 1.5));
    EXPECT_THAT(goes_to("'enemy'", 0), IsNear(50, 50, 0)) << "team 0 has no enemies";
    EXPECT_THAT(goes_to("'ally'", 0), IsNear(50, 50, 0)) << "nor allies";
  }
}

TEST(Teams, AnAgentTurnsOnItsOldSideWhenItsTeamChanges) {
  World world = world_with_chooser("{ type = 'arrive', target = 'enemy' }", 1);
  world.step();
  ASSERT_FALSE(world.apply(SetTeam{{1}, 2}).refusal);
  EXPECT_THAT(place_after(std::move(world), 900), IsNear(38, 50, 1.5));
}

TEST(Teams, APetFollowsItsOwnerAndNotTheNearestPlayer) {
  World world = world_with_chooser("{ type = 'arrive', target = 'owner' }", 0);
  const AgentId stranger = world.apply(Join{}).agent;
  const AgentId owner = world.apply(Join{}).agent;
  world.apply(Teleport{stranger, {55, 45}});
  world.apply(Teleport{owner, {20, 20}});
  EXPECT_THAT(world.apply(SetOwner{{1}, 3}).refusal, testing::Optional(testing::HasSubstr("owner")));
  ASSERT_FALSE(world.apply(SetOwner{{1}, owner}).refusal);
  EXPECT_THAT(place_after(std::move(world), 1200), IsNear(20, 20, 1.5));
}

TEST(Teams, AScenariosOwnKindTakesTheNameOver) {
  World world = world_from(R"(
    world.size = [100, 100]
    kinds.enemy.team = 1
    kinds.post.team = 2
    kinds.hero = { team = 1, behaviors = [{ type = "arrive", target = "enemy" }] }
    spawns = [{ kind = "hero", at = [50, 50] }, { kind = "post", at = [55, 50] }, { kind = "enemy", at = [30, 50] }])");
  EXPECT_THAT(place_after(std::move(world), 900), IsNear(30, 50, 1.5));
}

TEST(Teams, TheNearestEnemyIsTheTrueNearestWithAnyNumberOfTeams) {
  expect_property(20, [] {
    World world = world_from(R"(
      world.size = [200, 200]
      kinds.unit = { max_speed = 0.001, behaviors = [{ type = "pursue", target = "enemy" }] })");
    const int teams = draw_int(2, 40);
    for (int i = draw_int(2, 200); i > 0; --i) {
      const AgentId id = world.apply(Spawn{{.kind = {"unit"}, .at = draw_point({{1, 1}, {199, 199}})}}).agent;
      world.apply(SetTeam{{id}, draw_int(0, teams + 1)});
    }
    const std::vector<AgentInfo> before = agents_of(world);
    world.step();
    for (const AgentInfo& agent : before) {
      float nearest = kUnlimited;
      for (const AgentInfo& other : before) {
        const Team own = agent.allegiance.team;
        if (own != kNoTeam && other.allegiance.team != kNoTeam && other.allegiance.team != own)
          nearest = std::min(nearest, distance(agent.body.position, other.body.position));
      }
      const AgentId target = world.living_agent(agent.body.id, "test").target;
      RC_ASSERT((target == kNoAgent ? kUnlimited : distance(agent.body.position, before[target - 1].body.position)) ==
                nearest);
    }
  });
}

TEST(Teams, ATransitionWatchesForEnemies) {
  World world = world_from(R"(
    world.size = [100, 100]
    kinds.post = {}
    kinds.guard.states = { calm.transitions = [{ when = "near", target = "enemy", distance = 5, to = "roused" }], roused = {} }
    spawns = [{ kind = "guard", at = [50, 50], team = 1 }, { kind = "post", at = [52, 50], team = 1 }])");
  const auto state_soon = [&] {
    for (int tick = 0; tick < 30; ++tick) world.step();
    return world.living_agent(1, "test").state;
  };
  EXPECT_EQ(state_soon(), 0);
  world.apply(SetTeam{{2}, 2});
  EXPECT_EQ(state_soon(), 1);
}

TEST(Teams, ACommandOnAListSkipsTheDeadOnlyIfAsked) {
  World world = world_with_chooser("", 1);
  world.apply(Despawn{{3}});
  EXPECT_TRUE(world.apply(SetTeam{{.agents = {4, 3}}, 9}).refusal);
  EXPECT_EQ(world.living_agent(4, "test").allegiance.team, 1);
  EXPECT_FALSE(world.apply(SetTeam{{.agents = {4, 3}, .skip_dead = true}, 9}).refusal);
  EXPECT_EQ(world.living_agent(4, "test").allegiance.team, 9);
}

TEST(Like, CopiesAKindWhereverThatIsDeclared) {
  const World world = world_from(R"(
    world.size = [10, 10]
    kinds.sniper = { like = "archer", sight = 30 }
    kinds.soldier = { max_speed = 3, team = 2, values.health = 10, behaviors = [{ type = "wander" }] }
    kinds.archer = { like = "soldier", max_speed = 2 })");
  const KindDefinition& sniper = world.kind(world.kind_named("sniper", "test"));
  EXPECT_EQ(sniper.team, 2);
  EXPECT_EQ(sniper.sight, 30);
  EXPECT_EQ(sniper.max_speed, 2);
  EXPECT_EQ(sniper.values.size(), 1);
}

TEST(Like, RefusesACircleAndAnUnknownKindByName) {
  EXPECT_THAT([] { world_from("world.size = [9, 9]\nkinds.a.like = 'b'\nkinds.b.like = 'a'"); },
              testing::ThrowsMessage<ScenarioError>(testing::HasSubstr("like")));
  EXPECT_THAT([] { world_from("world.size = [9, 9]\nkinds.soldier = {}\nkinds.a.like = 'solder'"); },
              testing::ThrowsMessage<ScenarioError>(testing::HasSubstr("soldier")));
}

}  // namespace
}  // namespace drover
