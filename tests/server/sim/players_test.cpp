#include "tests/support/scene_suite.h"

namespace drover {
namespace {

DROVER_SCENE_SUITE(Players);

/// Joins a player, and each tick asks for the place `preferred(seconds)`, if that gives one, `repeats` times over.
Film play(const TestScene& scene, float seconds, const std::function<std::optional<Vec2>(float)>& preferred,
          int repeats = 1) {
  AgentId player = kNoAgent;
  return scene.run(seconds, [&](World& world) {
    if (player == kNoAgent) player = world.apply(Join{}).agent;
    const std::optional<Vec2> wanted = preferred(static_cast<float>(world.tick()) * scene.dt());
    for (int i = 0; wanted && i < repeats; ++i) world.apply(MovePlayer{player, scene.placed(*wanted)});
  });
}

TEST_P(Players, ATeleportOrAFloodGainsNothing) {
  for (const int repeats : {1, 100}) {
    const Film film = play(*this, 5, [](float /*seconds*/) { return Vec2{1e30F, 0}; }, repeats);
    EXPECT_NEAR(length(film.last()[0].position), 8 * (5 + 0.25 + dt()), 0.02);
  }
}

TEST_P(Players, StandingStillBanksOnlyAQuarterSecond) {
  const Film film = play(*this, 10, [](float seconds) { return seconds < 9.99F ? Vec2{} : Vec2{100, 0}; });
  EXPECT_THAT(film.last()[0].position, IsNear(8 * (0.25 + dt()), 0, 0.01));
}

TEST_P(Players, BunchedInputsAtFullSpeedAreGrantedInFull) {
  const auto bunched = [](float seconds) {
    return std::abs(std::remainder(seconds, 0.2F)) < 0.001F ? std::optional(Vec2{8 * seconds, 0}) : std::nullopt;
  };
  const Film film = play(*this, 4, bunched);
  EXPECT_THAT(film.last()[0].position, IsNear(32, 0, 1e-3));
  EXPECT_LT(film.most([](const Shot& shot) { return distance(shot[0].velocity, {8, 0}); }, 1), 0.01F)
      << "pursuers see a steady velocity";
}

TEST_P(Players, AWallStopsAPlayerAsItDoesAnAgent) {
  add_wall({{3, -50}, {3, 50}});
  const Film film = play(*this, 10, [](float /*seconds*/) { return Vec2{6, 4}; });
  EXPECT_THAT(film.last()[0].position, IsNear(2.5, 4, 0.01));
}

TEST_P(Players, ACatchIsToldOnceForEachTouchHoweverFast) {
  add_kind("slow");
  add_kind("bullet").max_speed = 300;
  spawn("slow", {-3, 0.9F}, {1, 0});
  spawn("slow", {-3, 1.1F}, {1, 0});
  spawn("bullet", {-47, 0}, {300, 0});
  std::vector<AgentId> catchers;
  for (const Event& event : play(*this, 0.4F, [](float /*seconds*/) { return std::nullopt; }).events) {
    if (const auto* contact = std::get_if<Contact>(&event)) catchers.push_back(contact->agent);
  }
  EXPECT_THAT(catchers, testing::ElementsAre(3));
  definition.spawns.pop_back();
  EXPECT_EQ(play(*this, 6, [](float /*seconds*/) { return std::nullopt; }).count<Contact>(), 1);
}

TEST_P(Players, NobodyIsCaughtThroughAWall) {
  add_wall({{0.5F, -50}, {0.5F, 50}});
  add_kind("a", {aimed<Seek>(Target::nearest("player"))});
  spawn("a", {5, 1});
  EXPECT_EQ(play(*this, 5, [](float /*seconds*/) { return Vec2{3, 0}; }).count<Contact>(), 0);
}

TEST(PlayersInAWrappingWorld, TakeTheShortWayOverTheEdge) {
  World world({.world = {.size = {100, 100}, .edges = Edges::kWrap}, .player = {.spawn = Box::around({99.5F, 50}, 0)}});
  const AgentId player = world.apply(Join{}).agent;
  world.apply(MovePlayer{player, {0.5F, 50}});
  world.step();
  EXPECT_EQ(world.find(player).value().position, (Vec2{0.5F, 50}));
  EXPECT_GT(world.find(player).value().velocity.x, 0);
}

}  // namespace
}  // namespace drover
