// What an admin is told of an agent's decisions, and what a patrol can be made of.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/matchers.h"
#include "tests/support/rig.h"

namespace drover {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Property;

/// The guard, agent 1, stands at (50, 50) and faces +x. The player is agent 2.
constexpr const char* kWatch = R"(
  world = { size = [100, 100], tick_rate = 50 }
  player.spawn = [90, 50]
  spawns = [{ kind = "guard", at = [50, 50] }]
  obstacles = [{ wall = [[55, 46], [55, 49]] }]
  [kinds.guard]
  values.health = 10
  transitions = [{ when = "below", value = "health", threshold = 1, to = "chase" }]
  [kinds.guard.states.watch]
  transitions = [
    { when = "sees", target = "player", radius = 12, angle = 90, seconds = 1, to = "chase" },
    { when = "near", target = "player", distance = 4, to = "chase" },
  ]
  [kinds.guard.states.chase]
  transitions = [{ when = "after", seconds = 30, to = "watch" }])";

class GuardsDecisions : public testing::Test {
 protected:
  GuardsDecisions() {
    rig.connect();
    rig.run(0.5);
  }

  void stand_at(Vec2 place, double seconds) {
    rig.command(fmt::format(R"({{"teleport":{{"agent":2,"to":{{"x":{},"y":{}}}}}}})", place.x, place.y));
    rig.run(seconds);
  }

  v1::Explanation explain() { return rig.command(R"({"explain":{"agent":1}})").explanation(); }
  std::string status_of(int transition) { return explain().decisions().transitions(transition).status(); }

  Rig rig{kWatch};
};

TEST_F(GuardsDecisions, SayWhatKeepsEachTransitionFromHolding) {
  EXPECT_EQ(status_of(0), "health is 10");
  EXPECT_EQ(status_of(1), "player at 40 m, needs 12");
  stand_at({42.8F, 50}, 0.2);
  EXPECT_EQ(status_of(1), "player at 7.2 m, 180° off its heading, needs 45");
  EXPECT_EQ(status_of(2), "player at 7.2 m, needs 4");
  EXPECT_NEAR(explain().decisions().transitions(2).progress(), 4 / 7.2, 0.01);
  stand_at({58, 46}, 0.2);
  EXPECT_EQ(status_of(1), "player at 8.9 m, behind a wall");
}

TEST_F(GuardsDecisions, ForgiveGlimpsesAndRecordTheLookThatCounted) {
  for (int glimpse = 0; glimpse < 3; ++glimpse) {
    stand_at({60, 50}, 0.7);
    EXPECT_THAT(status_of(1), HasSubstr("player at 10 m, in sight for 0."));
    stand_at({90, 50}, 0.3);
  }
  EXPECT_EQ(explain().agent().state(), "watch");
  const std::uint64_t seen_from = rig.world().tick();
  stand_at({60, 50}, 3);
  const v1::Decisions decisions = explain().decisions();
  ASSERT_EQ(decisions.history_size(), 1);
  EXPECT_EQ(decisions.history(0).from(), "watch");
  EXPECT_EQ(decisions.history(0).to(), "chase");
  EXPECT_THAT(decisions.history(0).cause(), testing::MatchesRegex("sees player.*: agent 2 at 10 m"));
  EXPECT_NEAR(static_cast<double>(decisions.history(0).tick() - seen_from), 55, 6);
  EXPECT_NEAR(decisions.seconds_in_state(), 1.9, 0.15);
}

TEST_F(GuardsDecisions, KeepTheLastSixChangesAndNameAForcedOne) {
  for (int i = 0; i < 9; ++i)
    rig.command(fmt::format(R"({{"set_state":{{"agent":1,"state":"{}"}}}})", i % 2 == 0 ? "chase" : "watch"));
  const v1::Decisions decisions = explain().decisions();
  ASSERT_EQ(decisions.history_size(), 6);
  EXPECT_EQ(decisions.history(5).to(), "chase");
  EXPECT_EQ(decisions.history(5).cause(), "set_state");
}

TEST_F(GuardsDecisions, ChangeNoHashByBeingLookedAt) {
  stand_at({60, 50}, 0.5);
  const std::uint64_t before = rig.world().hash();
  explain();
  rig.command(R"({"find_agents":{"in_trouble":true}})");
  EXPECT_EQ(rig.world().hash(), before);
}

TEST_F(GuardsDecisions, FollowAnEditedTransition) {
  EXPECT_EQ(
      rig.command(R"({"change_transition":{"kind":"guard","state":"watch","index":1,"settings":{"distance":45}}})")
          .error(),
      "");
  rig.run(0.3);
  EXPECT_THAT(explain().decisions().history(),
              ElementsAre(Property(&v1::PastStateChange::cause, HasSubstr("agent 2 at 40 m"))));
  EXPECT_THAT(rig.command(R"({"add_transition":{"kind":"guard","settings":{"when":"stuck","to":"nap"}}})").error(),
              HasSubstr("nap"));
}

TEST(Trouble, FindsOnlyTheAgentThatIsWalledOffFromItsGoal) {
  Rig rig(R"(
    world.size = [60, 60]
    kinds.walker.behaviors = [{ type = "navigate", target = [50, 30] }]
    spawns = [{ kind = "walker", at = [10, 30] }, { kind = "walker", at = [40, 30] }]
    obstacles = [{ wall = [[30, 0], [30, 60]] }])");
  rig.run(2);
  const v1::FoundAgents found = rig.command(R"({"find_agents":{"in_trouble":true}})").agents();
  ASSERT_EQ(found.agents_size(), 1);
  EXPECT_EQ(found.agents(0).id(), 1);
  EXPECT_EQ(found.agents(0).trouble(), "unreachable");
}

TEST(Patrols, OfOneKindWalkTheirOwnPathsAndPauseAtEachPoint) {
  World world = world_from(R"(
    world = { size = [60, 60], tick_rate = 50 }
    paths.north = { points = [[10, 10], [30, 10], [30, 20], [10, 20]], loop = true }
    paths.south = { points = [[10, 40], [30, 40], [30, 50], [10, 50]], loop = true }
    kinds.guard.behaviors = [{ type = "follow_path", path = "north", pause = 2 }]
    spawns = [{ kind = "guard", at = [15, 10] }, { kind = "guard", at = [15, 40], path = "south" }])");
  std::array<int, 2> ticks_at_corner{};
  for (int tick = 0; tick < 50 * 11; ++tick) {
    world.step();
    for (const AgentId id : {1, 2}) {
      const Body body = world.find(id).value();
      const Vec2 corner{30, id == 1 ? 10.F : 40.F};
      if (distance(body.position, corner) < 1.5F && length(body.velocity) < 0.5F) ++ticks_at_corner.at(id - 1);
    }
  }
  EXPECT_THAT(ticks_at_corner, testing::Each(testing::AllOf(testing::Gt(80), testing::Lt(130))));
  EXPECT_GT(world.find(1).value().position.y, 15);
  EXPECT_GT(world.find(2).value().position.y, 45);
}

}  // namespace
}  // namespace drover
