// A saved file reaches a running match, and leaves alone what a script has done there.
#include <gmock/gmock.h>

#include "server/match/match.h"
#include "server/scenario/toml.h"

namespace drover {
namespace {

using enum Match::Reloaded;
using testing::ElementsAre;

constexpr const char* kSavedFile = R"(
  world.size = [50, 50]
  kinds.wolf = { max_speed = 3, behaviors = [{ type = "wander", weight = 1 }, { type = "avoid_obstacles", weight = 2 }] }
  obstacles = [
    { wall = [[1, 1], [1, 9]] },
    { wall = [[9, 1], [9, 9]], name = "gate" },
    { wall = [[5, 1], [5, 9]] },
  ])";

/// Commands given straight to the world stand for a script's.
class Reload : public testing::Test {
 public:
  static std::shared_ptr<const Scenario> saved(const std::vector<std::pair<std::string, std::string>>& edits) {
    std::string text = kSavedFile;
    for (const auto& [from, to] : edits) text.replace(text.find(from), from.size(), to);
    return std::make_shared<Scenario>(parse_scenario("game.toml", text));
  }

  Match::Reloaded save(const std::vector<std::pair<std::string, std::string>>& edits) {
    ScenarioReload reload = match.begin_reload(saved(edits));
    reload.prepare();
    return match.finish_reload(reload);
  }

  void script_does(const Command& command) { ASSERT_EQ(match.world().apply(command).refusal, std::nullopt); }

  static std::vector<float> wall_xs(const Definition& definition) {
    std::vector<float> xs(definition.obstacles.size());
    std::ranges::transform(definition.obstacles, xs.begin(),
                           [](const ObstacleDefinition& one) { return one.wall[0].x; });
    return xs;
  }

  [[nodiscard]] const Definition& running() const { return match.world().definition(); }
  [[nodiscard]] bool gate_is_open() const { return match.world().arena().is_open({8, 5}, {10, 5}); }

  Match match{*saved({}), {}};
};

TEST_F(Reload, OfTheSameFileChangesNothingThatAScriptDid) {
  script_does(SetDoor{"gate", true});
  script_does(DefineKind{.name = "wolf", .settings = parse_toml("max_speed = 7")});
  script_does(DefineKind{.name = "cub", .like = "wolf"});
  script_does(AddObstacle{{.wall = {{30, 1}, {30, 9}}}});
  script_does(RemoveObstacle{{.index = 0}});
  script_does(DefinePath{"beat", parse_toml("points = [[20, 20], [30, 30]]")});
  const std::uint64_t before = match.world().hash();
  EXPECT_EQ(save({}), kInPlace);
  EXPECT_EQ(match.world().hash(), before);
}

TEST_F(Reload, TakesWhatTheFileChangesKeyByKey) {
  script_does(DefineKind{.name = "wolf", .settings = parse_toml("max_speed = 7\nmass = 4")});
  script_does(ChangeBehavior{.list = {"wolf"}, .index = 0, .settings = parse_toml("weight = 5")});
  script_does(DefineKind{.name = "cub"});
  ASSERT_EQ(save({{"max_speed = 3", "max_speed = 2, radius = 1"},
                  {"weight = 2", "weight = 6"},
                  {"obstacles = [", "kinds.deer = {}\nobstacles = ["}}),
            kInPlace);
  const KindDefinition& wolf = running().kinds.at(0);
  EXPECT_EQ(std::tuple(wolf.max_speed, wolf.radius, wolf.mass), std::tuple(2, 1, 4));
  EXPECT_EQ(std::pair(wolf.behaviors[0].weight, wolf.behaviors[1].weight), std::pair(5.F, 6.F));
  EXPECT_EQ(running().kinds.at(1).name, "cub");
  EXPECT_EQ(running().kinds.at(2).name, "deer");
  EXPECT_EQ(save({{"obstacles = [", "kinds.deer = {}\nobstacles = ["}}), kInPlace) << "and again";
}

TEST_F(Reload, KeepsADoorBetweenTwoEditsAndKeepsIdsInStep) {
  script_does(SetDoor{"gate", true});
  script_does(AddObstacle{{.wall = {{30, 1}, {30, 9}}}});
  ASSERT_EQ(save({{"[[1, 1], [1, 9]]", "[[2, 1], [2, 9]]"}, {"[[5, 1], [5, 9]]", "[[6, 1], [6, 9]]"}}), kInPlace);
  EXPECT_TRUE(gate_is_open());
  ASSERT_FALSE(match.tune(RemoveObstacle{{.index = 2}}).refusal);
  EXPECT_THAT(wall_xs(running()), ElementsAre(2, 9, 30));
  EXPECT_THAT(wall_xs(match.scenario().definition), ElementsAre(2, 9));
}

TEST_F(Reload, ReplacesWhatAdminsTunedAndSetsADoorThatTheFileChanges) {
  match.tune(SetDoor{"gate", true});
  match.tune(DefineKind{.name = "wolf", .settings = parse_toml("max_speed = 7")});
  ASSERT_EQ(save({}), kInPlace);
  EXPECT_FALSE(gate_is_open());
  EXPECT_EQ(running().kinds.at(0).max_speed, 3);
  ASSERT_EQ(save({{R"("gate")", R"("gate", open = true)"}}), kInPlace);
  EXPECT_TRUE(gate_is_open());
}

TEST_F(Reload, AsksForARestartOrAnotherTryAndThenChangesNothing) {
  const std::uint64_t before = match.world().hash();
  EXPECT_EQ(save({{"[50, 50]", "[60, 50]"}}), kNeedsRestart);
  EXPECT_EQ(save({{"kinds.wolf", "kinds.fox"}}), kNeedsRestart);
  EXPECT_EQ(match.world().hash(), before);

  ScenarioReload reload = match.begin_reload(saved({{"max_speed = 3", "max_speed = 2"}}));
  reload.prepare();
  script_does(DefineKind{.name = "cub"});
  EXPECT_EQ(match.finish_reload(reload), kOvertaken);
  EXPECT_EQ(running().kinds.at(0).max_speed, 3);
}

}  // namespace
}  // namespace drover
