#include <fmt/format.h>
#include <gmock/gmock.h>

#include "common/jobs/thread_pool.h"
#include "server/scenario/scenario.h"
#include "server/sim/definition/writer.h"
#include "tests/support/matchers.h"

namespace drover {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Agent 1 starts at (50, 50) facing +x in the state "a", which has these keys. Players join at (60, 50).
class States : public testing::Test {
 protected:
  void start(const std::string& state_a, const std::string& more = "") {
    world_ = std::make_unique<World>(make_world(parse_scenario("s.toml", fmt::format(R"(
      world = {{ size = [100, 100], tick_rate = 50, values = {{ alarm = 0 }} }}
      player.spawn = [60, 50]
      spawns = [{{ kind = "guard", at = [50, 50] }}]
      {}
      [kinds.guard]
      values.health = {{ initial = 10, min = 0, max = 10 }}
      [kinds.guard.states.a]
      {}
      [kinds.guard.states.b])",
                                                                                     more, state_a))));
  }

  void when(const std::string& transition, const std::string& behavior = "", const std::string& more = "") {
    start(fmt::format("transitions = [{{ {}, to = 'b' }}]\nbehaviors = [{}]", transition, behavior), more);
  }

  World& world() { return *world_; }
  AgentInfo agent() { return world().agent(1).value(); }

  /// Seconds until it is in "b"; infinite if it is not within `most`.
  float wait(float most = 20) {
    for (int tick = 1; tick <= static_cast<int>(most * 50); ++tick) {
      world().step();
      if (agent().state == 1) return static_cast<float>(tick) / 50;
    }
    return kUnlimited;
  }

  AgentId join_at(Vec2 place) {
    const AgentId player = world().apply(Join{}).agent;
    world().apply(Teleport{player, place});
    return player;
  }

 private:
  std::unique_ptr<World> world_;
};

TEST_F(States, SeeingNeedsRangeFieldOfViewAndAClearLine) {
  when("when = 'sees', target = 'player', radius = 12, angle = 90", "",
       "obstacles = [{ wall = [[55, 46], [55, 49]] }]");
  const AgentId player = join_at({63, 50});
  EXPECT_EQ(wait(1), kUnlimited) << "too far";
  world().apply(Teleport{player, {45, 50}});
  EXPECT_EQ(wait(1), kUnlimited) << "behind it";
  world().apply(Teleport{player, {60, 45}});
  EXPECT_EQ(wait(1), kUnlimited) << "behind the wall";
  join_at({61, 53});
  EXPECT_LE(wait(), 0.11F) << "a further one in plain sight";
}

TEST_F(States, LosingTakesUnbrokenSecondsOutOfSight) {
  when("when = 'loses', target = 'player', radius = 12, seconds = 2");
  const AgentId player = join_at({60, 50});
  EXPECT_EQ(wait(5), kUnlimited);
  world().apply(Teleport{player, {90, 50}});
  EXPECT_EQ(wait(1.5F), kUnlimited);
  world().apply(Teleport{player, {60, 50}});
  EXPECT_EQ(wait(0.2F), kUnlimited);
  world().apply(Teleport{player, {90, 50}});
  EXPECT_NEAR(wait(), 2, 0.11);
}

TEST_F(States, NearAndFarGoByDistanceAlone) {
  when("when = 'near', target = 'player', distance = 8", "", "obstacles = [{ wall = [[52, 0], [52, 100]] }]");
  const AgentId player = join_at({58.5F, 50});
  EXPECT_EQ(wait(1), kUnlimited);
  world().apply(Teleport{player, {57.5F, 50}});
  EXPECT_LE(wait(), 0.11F);

  when("when = 'far', target = 'player', distance = 8");
  join_at({57.5F, 50});
  EXPECT_EQ(wait(1), kUnlimited);
  world().apply(Despawn{2});
  EXPECT_LE(wait(), 0.11F);
}

TEST_F(States, AfterCountsFromEnteringAndTellsOfTheChange) {
  when("when = 'after', seconds = 1.5");
  EXPECT_FLOAT_EQ(wait(), 1.5F);
  EXPECT_EQ(std::get<StateChanged>(world().events().back()).to, "b");
  world().apply(SetState{{1}, "a"});
  EXPECT_FLOAT_EQ(wait(), 1.5F);
}

TEST_F(States, ArrivesAtAPointAWayRoundAWallOrAPathsEnd) {
  for (const char* behavior : {"{ type = 'arrive', target = [50, 70] }", "{ type = 'navigate', target = [70, 50] }",
                               "{ type = 'follow_path', path = 'p' }"}) {
    when("when = 'arrives'", behavior,
         "obstacles = [{ wall = [[60, 45], [60, 55]] }]\npaths.p.points = [[50, 50], [50, 60], [34, 62]]");
    EXPECT_GT(wait(), 3.8F) << behavior;
    EXPECT_NEAR(distance(world().find(1).value().position, {50, 50}), 20, 1.1) << behavior;
  }
}

TEST_F(States, IsStuckAgainstAWallOrWithNoWay) {
  for (const char* type : {"seek", "navigate"}) {
    when("when = 'stuck'", fmt::format("{{ type = '{}', target = [70, 50] }}", type),
         "obstacles = [{ wall = [[53, 0], [53, 100]] }]");
    EXPECT_LT(wait(), 5) << type;
  }
  when("when = 'stuck'", "{ type = 'arrive', target = [70, 50] }");
  EXPECT_EQ(wait(10), kUnlimited);
}

TEST_F(States, StraysFromWhereItWasSpawned) {
  when("when = 'strays', distance = 10", "{ type = 'seek', target = [0, 50] }");
  wait();
  EXPECT_THAT(world().find(1).value().position, IsNear(40, 50, 0.25));
}

TEST_F(States, ContactIsATouchOfAPlayer) {
  when("when = 'contact'", "{ type = 'seek', target = 'player' }");
  join_at({60, 50});
  wait();
  EXPECT_THAT(world().find(1).value().position, IsNear(59, 50, 0.11));
}

TEST_F(States, AValueMustPassItsThreshold) {
  when("when = 'below', value = 'health', threshold = 3");
  world().apply(SetValue{1, "health", 3});
  EXPECT_EQ(wait(1), kUnlimited);
  world().apply(SetValue{1, "health", -50});
  EXPECT_FLOAT_EQ(wait(), 0.02F);
  EXPECT_THAT(agent().values, ElementsAre(0)) << "held to its min";

  when("when = 'above', value = 'alarm', of = 'world', threshold = 0");
  EXPECT_EQ(wait(1), kUnlimited);
  world().apply(SetValue{kNoAgent, "alarm", 1});
  EXPECT_FLOAT_EQ(wait(), 0.02F);
}

TEST_F(States, EachHasItsOwnSpeedAndLastsItsLeastTime) {
  start(
      "max_speed = 2\nmin_time = 3\nbehaviors = [{ type = 'seek', target = [99, 50] }]\ntransitions = [{ when = "
      "'after', seconds = 0, to = 'b' }]");
  EXPECT_FLOAT_EQ(wait(), 3);
  EXPECT_THAT(world().find(1).value().velocity, IsNear(2, 0, 1e-3));
}

TEST_F(States, KeepsToItsTargetUntilAnotherIsMuchNearer) {
  start(
      "max_speed = 0\nbehaviors = [{ type = 'seek', target = 'player' }]\ntransitions = [{ when = 'loses', target = "
      "'player', to = 'b' }]");
  const auto hunted = [&] {
    wait(0.3F);
    return agent().hunting;
  };
  const AgentId first = join_at({60, 50});
  EXPECT_EQ(hunted(), first);
  const AgentId second = join_at({41, 50});
  EXPECT_EQ(hunted(), first);
  world().apply(Teleport{second, {45, 50}});
  EXPECT_EQ(hunted(), second);
}

TEST_F(States, AGivenTargetIsFollowedRoundWallsPastANearerOne) {
  start("behaviors = [{ type = 'navigate', target = 'player' }]", "obstacles = [{ wall = [[70, 40], [70, 60]] }]");
  join_at({45, 50});
  world().apply(SetTarget{{1}, join_at({80, 50})});
  wait(15);
  EXPECT_THAT(world().find(1).value().position, IsNear(80, 50, 1));
}

TEST(Guards, PatrolChaseSearchWhereTheyLastSawAndReturn) {
  World world = make_world(load_scenario("guards"));
  world.apply(Despawn{{.agents = {2, 3, 4}}});
  const AgentId player = world.apply(Join{}).agent;
  world.apply(Teleport{player, {44, 12}});
  std::vector<std::string> states;
  for (int tick = 0; tick < 60 * 40 && states.size() < 4; ++tick) {
    world.clear_events();
    world.step();
    for (const Event& event : world.events()) {
      const auto* change = std::get_if<StateChanged>(&event);
      if (change == nullptr) continue;
      states.push_back(change->to);
      if (change->to == "chase") world.apply(Despawn{player});
      if (change->to == "return") {
        EXPECT_THAT(world.find(1).value().position, IsNear(44, 12, 0.5));
      }
    }
  }
  EXPECT_THAT(states, ElementsAre("chase", "search", "return", "patrol"));
  EXPECT_THAT(world.find(1).value().position, IsNear(12, 10, 1.1));
}

TEST(Guards, ACrowdOfThemGivesTheSameBitsOnAnyThreadsAndWidth) {
  const auto hash_with = [](int threads, Simd simd) {
    const std::atomic<bool> never = false;
    World world = make_world(load_scenario("guards"), {make_parallel_for(threads, never), simd});
    world.apply(Spawn{{.kind = {"guard"}, .count = 900}});
    const AgentId player = world.apply(Join{}).agent;
    for (int tick = 0; tick < 200; ++tick) {
      if (tick % 40 == 0) world.apply(Teleport{player, {static_cast<float>(tick) * 0.4F + 5, 12}});
      world.step();
    }
    EXPECT_GT(std::ranges::count(world.events(), Event(StateChanged{}).index(), &Event::index), 100);
    return world.hash();
  };
  EXPECT_EQ(hash_with(1, Simd::kScalar), hash_with(3, Simd::kAuto));
}

TEST_F(States, FaultsAreNamedWithTheirLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"transitions = [{ when = 'after', seconds = 1, to = 'c' }]",
       R"(s.toml:9: kinds.guard.states.a.transitions[0].to names an unknown state, "c")"},
      {"transitions = [{ when = 'below', value = 'helth', threshold = 1, to = 'b' }]",
       R"(unknown value, "helth"; did you mean "health"?)"},
      {"transitions = [{ when = 'see', to = 'b' }]", R"(when cannot be "see"; did you mean "sees"?)"},
      {"transitions = [{ when = 'after', to = 'b' }]", R"(needs the key "seconds")"}};
  for (const auto& one : cases)
    EXPECT_THAT([&] { start(one.first); }, testing::ThrowsMessage<ScenarioError>(HasSubstr(one.second)));
}

TEST_F(States, TheClockStartsWhenARunningAgentIsPutInANewState) {
  start("");
  EXPECT_EQ(wait(5), kUnlimited);
  const Definition renamed = parse_scenario("s.toml", R"(
    world = { size = [100, 100], tick_rate = 50, values = { alarm = 0 } }
    spawns = [{ kind = "guard", at = [50, 50] }]
    kinds.guard.initial_state = "idle"
    kinds.guard.states.idle.transitions = [{ when = "after", seconds = 3, to = "work" }]
    kinds.guard.states.work = {})")
                                 .definition;
  ASSERT_FALSE(world().apply(Retune{to_data(renamed)}).refusal);
  EXPECT_NEAR(wait(), 3, 0.03);
}

TEST(Zones, TellOfEnteringAndLeavingOnceEach) {
  World world = make_world(parse_scenario("s.toml", R"(
    world.size = [100, 100]
    kinds.cart = {}
    spawns = [{ kind = "cart", at = [10, 50], velocity = [5, 0] }]
    zones.carts = { circle = { center = [20, 50], radius = 5 }, of = "cart" }
    zones.players = { area = [0, 0, 100, 100] })"));
  std::vector<std::pair<bool, long>> crossings;
  for (int tick = 0; tick < 300; ++tick) {
    world.clear_events();
    world.step();
    for (const Event& event : world.events())
      crossings.emplace_back(std::get<ZoneCrossed>(event).entered, std::lround(world.find(1).value().position.x));
  }
  EXPECT_THAT(crossings, ElementsAre(std::pair(true, 15), std::pair(false, 25)));
}

}  // namespace
}  // namespace drover
