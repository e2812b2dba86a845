// What the installed client library tells a game about a level, from the real server.
#include "drover/game_client.h"

#include <gmock/gmock.h>

#include <numbers>

#include "tests/support/process.h"

namespace drover {
namespace {

TEST(GameClient, GivesZonesOpenDoorsAndTheLooksOfStates) {
  const RunningServer server(R"(
    world.size = [40, 40]
    zones = { vault = { area = [1, 2, 3, 4], color = "#112233" }, secret = { area = [9, 9, 1, 1] } }
    obstacles = [{ name = "gate", wall = [[5, 0], [5, 9]], open = true }]
    spawns = [{ kind = "guard", at = [25, 20] }]
    [kinds.guard]
    show_sight = true
    states.watch = { color = "#445566", transitions = [{ when = "sees", target = "player", radius = 2, angle = 90, to = "chase" }] }
    states.chase = {})");
  GameClient client({.server = server.address()});
  const Agent guard{.id = 1, .kind = 1};
  ASSERT_TRUE(eventually([&] {
    client.update();
    return client.state_of(guard) == "watch";
  }));
  EXPECT_THAT(client.zones(), testing::ElementsAre(testing::FieldsAre("vault", 0x112233, testing::_)));
  EXPECT_EQ(client.open_doors().size(), 1);
  EXPECT_EQ(client.obstacles().size(), 0);
  EXPECT_EQ(client.color_of(guard), 0x445566);
  EXPECT_THAT(client.sight_cones_of(guard),
              testing::ElementsAre(testing::FieldsAre(2, testing::FloatEq(std::numbers::pi_v<float> / 2))));
}

}  // namespace
}  // namespace drover
