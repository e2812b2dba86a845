// An admin's edits reach the same obstacle in the world and in the scenario, whatever a script has done to the world.
#include <gmock/gmock.h>

#include "server/match/match.h"

namespace drover {
namespace {

constexpr const char* kTwinWalls = R"(
  world = { size = [50, 50], tick_rate = 10 }
  obstacles = [
    { wall = [[1, 1], [1, 9]] },
    { wall = [[5, 1], [5, 9]] },
    { wall = [[9, 1], [9, 9]], name = "gate", open_for = 1 },
  ])";

/// Commands given straight to the world stand for a script's.
class ObstacleEdits : public testing::Test {
 public:
  static std::vector<float> lefts(const Definition& definition) {
    std::vector<float> xs(definition.obstacles.size());
    std::ranges::transform(definition.obstacles, xs.begin(),
                           [](const ObstacleDefinition& one) { return one.wall[0].x; });
    return xs;
  }

  [[nodiscard]] bool gate_is_open() const { return match.world().arena().is_open({8, 5}, {10, 5}); }

  Match match{parse_scenario("walls", kTwinWalls), {}};
};

TEST_F(ObstacleEdits, ReachAnObstacleThatAScriptHasMovedAndRenumbered) {
  match.world().apply(RemoveObstacle{{.index = 0}});
  match.world().apply(MoveObstacle{{.index = 0}, {1, 0}});
  ASSERT_FALSE(match.tune(MoveObstacle{{.index = 0}, {20, 0}}).refusal);
  EXPECT_THAT(lefts(match.world().definition()), testing::ElementsAre(26, 9));
  EXPECT_THAT(lefts(match.scenario().definition), testing::ElementsAre(1, 25, 9));
}

TEST_F(ObstacleEdits, OfAScriptsOwnObstacleSpareItsTwinInTheScenario) {
  match.world().apply(AddObstacle{{.wall = {{1, 1}, {1, 9}}}});
  ASSERT_FALSE(match.tune(AddObstacle{{.wall = {{30, 1}, {30, 9}}}}).refusal);
  ASSERT_FALSE(match.tune(RemoveObstacle{{.index = 3}}).refusal);
  ASSERT_FALSE(match.tune(MoveObstacle{{.index = 3}, {2, 0}}).refusal);
  EXPECT_THAT(lefts(match.world().definition()), testing::ElementsAre(1, 5, 9, 32));
  EXPECT_THAT(lefts(match.scenario().definition), testing::ElementsAre(1, 5, 9, 32));
}

TEST_F(ObstacleEdits, LeaveADoorAndItsTimerAlone) {
  match.world().apply(SetDoor{"gate", true});
  EXPECT_FALSE(match.world().definition().obstacles[2].open) << "the definition says only how a door starts";
  for (int tick = 0; tick < 6; ++tick) match.step();
  ASSERT_FALSE(match.tune(RemoveObstacle{{.index = 0}}).refusal);
  for (int tick = 6; tick < 10; ++tick) match.step();
  EXPECT_TRUE(gate_is_open());
  match.step();
  EXPECT_FALSE(gate_is_open());
}

}  // namespace
}  // namespace drover
