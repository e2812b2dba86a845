#include <gmock/gmock.h>

#include "server/scenario/built_in.h"
#include "server/scenario/scenario.h"
#include "server/scenario/toml.h"
#include "server/sim/definition/writer.h"
#include "tests/support/matchers.h"

namespace drover {
namespace {

World world_of(const std::string& toml) { return make_world(parse_scenario("s.toml", toml)); }

Vec2 mark_named(const BehaviorPart& part, std::string_view name) {
  const auto found = std::ranges::find(part.marks, name, &Mark::name);
  return found != part.marks.end() ? found->points.front() : Vec2{kUnlimited, kUnlimited};
}

TEST(Explain, TheForcesAddUpToTheOneThatIsApplied) {
  for (const char* keys :
       {"max_force = 1e6", "max_force = 3", "max_force = 6\nblend = 'priority'", "motion = 'kinematic'"}) {
    World world = world_of(std::string(R"(
      world = { size = [400, 400], tick_rate = 20 }
      spawns = [{ kind = "bird", count = 40, area = [190, 190, 20, 20], speed = 1 }]
      fields.wind = { type = "vortex", at = [200, 200] }
      [kinds.bird]
      mass = 2
      max_speed = 100
      behaviors = [{ type = "separation" }, { type = "cohesion", weight = 0.7 }, { type = "alignment" }, { type = "jitter" },
                   { type = "field", fields = "wind", weight = 0.2 }, { type = "seek", target = [0, 0], enabled = false }]
      )") + keys);
    for (AgentId id = 1; id <= 40; id += 3) {
      const Explanation explanation = world.explain(id).value();
      const Vec2 before = world.find(id).value().velocity;
      world.step();
      const Vec2 applied = (world.find(id).value().velocity - before) * (2 * 20);
      Vec2 sum;
      for (const BehaviorPart& part : explanation.behaviors) sum += part.force;
      const float limit = world.kind(1).motion == Motion::kKinematic ? kUnlimited : world.kind(1).max_force;
      ASSERT_EQ(explanation.behaviors.size(), 5);
      EXPECT_THAT(truncate(sum, limit), IsNear(applied.x, applied.y, 2e-3)) << keys;
      EXPECT_THAT(explanation.force, IsNear(applied.x, applied.y, 2e-3)) << keys;
      EXPECT_EQ(explanation.next_velocity, world.find(id).value().velocity) << keys;
    }
  }
}

TEST(Explain, ShowsWhatEachBehaviourLooksAt) {
  World world = world_of(R"(
    world.size = [100, 100]
    kinds.deer = {}
    kinds.wolf.behaviors = [{ type = "pursue", target = "deer" }, { type = "cohesion", radius = 6, angle = 180 }, { type = "wander" },
                            { type = "follow_path", path = "p" }]
    paths.p.points = [[0, 40], [90, 40]]
    spawns = [{ kind = "wolf", at = [50, 50] }, { kind = "wolf", at = [52, 51] }, { kind = "wolf", at = [54, 53] },
              { kind = "wolf", at = [48, 50] }, { kind = "deer", at = [54, 50], velocity = [0, 3] }])");
  const std::vector<BehaviorPart> parts = world.explain(1).value().behaviors;
  EXPECT_THAT(mark_named(parts[0], "predicted point"), IsNear(54, 53, 1e-3)) << "a 3-4-5 triangle";
  EXPECT_THAT(parts[1].seen, testing::UnorderedElementsAre(2, 3));
  EXPECT_THAT(mark_named(parts[1], "flock centre"), IsNear(53, 52, 1e-3));
  EXPECT_NEAR(distance(mark_named(parts[2], "wander circle"), mark_named(parts[2], "wander point")), 2, 1e-3);
  EXPECT_THAT(mark_named(parts[3], "projection"), IsNear(50, 40, 1e-3));
  EXPECT_GT(mark_named(parts[3], "path target").x, 50);
}

TEST(Explain, AvoidanceGivesItsConstraintsAndTheVelocityThatItWillTake) {
  World world = world_of(R"(
    world.size = [100, 100]
    kinds.walker = { avoidance = true, behaviors = [{ type = "arrive", target = "goal" }] }
    spawns = [{ kind = "walker", at = [48, 50], goal = [70, 50], velocity = [4, 0] },
              { kind = "walker", at = [51, 50], goal = [30, 50], velocity = [-4, 0] }])");
  const Explanation explanation = world.explain(1).value();
  ASSERT_EQ(explanation.constraints.size(), 1);
  EXPECT_EQ(explanation.constraints[0].agent, 2);
  world.step();
  EXPECT_EQ(explanation.next_velocity, world.find(1).value().velocity);
}

TEST(Explain, BeingLookedAtChangesNoWorld) {
  const std::vector<Vec2> points{{10, 10}, {30, 20}};
  for (const BuiltIn& built_in : built_in_scenarios()) {
    const Scenario scenario = load_scenario(std::string(built_in.name));
    World watched = make_world(scenario);
    World unwatched = make_world(scenario);
    const std::vector<std::uint32_t> fields(scenario.definition.fields.empty() ? 0 : 1);
    for (AgentId tick = 0; tick < 30; ++tick) {
      EXPECT_EQ(watched.explain(tick).has_value(), watched.find(tick).has_value());
      EXPECT_EQ(watched.sample_fields(fields, points).size(), watched.sample_flow(tick, points).size());
      for (World* world : {&watched, &unwatched}) {
        world->apply(tick % 2 == 0 ? Command(Join{}) : Command(Despawn{tick}));
        world->step();
      }
    }
    EXPECT_EQ(watched.hash(), unwatched.hash()) << built_in.name;
  }
}

TEST(SampleFields, GivesTheInverseSquareOfAgentsToo) {
  World world = world_of(R"(
    world.size = [100, 100]
    kinds.rock.mass = 3
    spawns = [{ kind = "rock", at = [50, 50] }]
    fields.push = { type = "repel", from = "rock", strength = 8 })");
  EXPECT_THAT(world.sample_fields(std::vector<std::uint32_t>{0}, std::vector<Vec2>{{52, 50}, {50, 46}, {5, 5}}),
              testing::ElementsAre(IsNear(6, 0, 1e-4), IsNear(0, -1.5, 1e-4), IsNear(0, 0, 0)));
}

TEST(SavedToml, LoadsBackToTheSameParametersAndTheSameRun) {
  for (const BuiltIn& built_in : built_in_scenarios()) {
    const Scenario first = load_scenario(std::string(built_in.name));
    const std::string saved = to_toml(to_data(first.definition));
    const Scenario second = parse_scenario("saved.toml", saved);
    EXPECT_EQ(to_toml(to_data(second.definition)), saved);
    std::array worlds{make_world(first), make_world(second)};
    for (World& world : worlds) {
      for (int tick = 0; tick < 20; ++tick) world.step();
    }
    EXPECT_EQ(worlds[0].hash(), worlds[1].hash()) << built_in.name;
  }
}

TEST(SavedToml, KeepsOddNamesAndNumbers) {
  const Scenario first = parse_scenario("s.toml", R"(
    world = { size = [100.1, 100], seed = -9007199254740993 }
    kinds."a.b \"é\" \\ \u00a0" = { max_force = 1e-7, color = "#00ff01", values = { "x y" = 1e20 }, states = { "1.states" = {} } }
    spawns = [{ kind = "a.b \"é\" \\ \u00a0", area = [0.1, 0.7, 33.3, 0.001], values = { "x y" = 2 } }])");
  EXPECT_EQ(to_data(parse_scenario("s.toml", to_toml(to_data(first.definition))).definition),
            to_data(first.definition));
}

}  // namespace

}  // namespace drover
