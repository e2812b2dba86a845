// How groups with avoidance pass each other, make way, and come to rest.
#include "tests/support/scene_suite.h"

namespace drover {
namespace {

/// Scenes of people: 0.5 m wide, at 1.5 m/s.
class Groups : public SceneTest {
 protected:
  static constexpr float kRadius = 0.25F;
  static constexpr float kSpeed = 1.5F;

  KindDefinition& add_people(const std::string& name = "a",
                             const Behavior::Rule& rule = aimed<Navigate>(Target::goal())) {
    KindDefinition& kind = add_kind(name, {rule});
    kind.radius = kRadius;
    kind.max_speed = kSpeed;
    kind.avoidance = true;
    return kind;
  }

  /// A block of places round `center`. Every other column is staggered a little, so that nothing is symmetrical.
  static std::vector<Vec2> block(Vec2 center, int columns, int rows, float spacing) {
    std::vector<Vec2> places;
    for (int column = 0; column < columns; ++column) {
      for (int row = 0; row < rows; ++row) {
        const Vec2 cell{static_cast<float>(2 * column - columns + 1), static_cast<float>(2 * row - rows + 1)};
        places.push_back(center + cell * (spacing / 2) + Vec2{0, column % 2 == 0 ? 0.04F : -0.04F});
      }
    }
    return places;
  }

  void send(const std::vector<Vec2>& places, Vec2 goal, const std::string& kind = "a") {
    for (const Vec2 place : places) spawn_with_goal(kind, place, goal);
  }

  void add_corridor(float length, float width) {
    const Vec2 half{length / 2, width / 2};
    add_wall({-half, {half.x, -half.y}, half, {-half.x, half.y}, -half});
  }

  /// When the first half of the agents are all beyond `x`, and the second half beyond `-x`.
  static float seconds_to_swap_sides(const Film& film, float x) {
    return film.seconds_until([x](const Shot& shot) {
      const auto middle = shot.begin() + std::ssize(shot) / 2;
      return std::all_of(shot.begin(), middle, [x](const Body& body) { return body.position.x > x; }) &&
             std::all_of(middle, shot.end(), [x](const Body& body) { return body.position.x < -x; });
    });
  }

  static float fastest(const Shot& shot) {
    float most = 0;
    for (const Body& body : shot) most = std::max(most, length(body.velocity));
    return most;
  }
};
INSTANTIATE_TEST_SUITE_P(, Groups,
                         testing::Values(Setting{0, 30}, Setting{71, 60}, Setting{213, 20}, Setting{108, 60, 20}),
                         name_setting);

TEST_P(Groups, AFasterHunterCatchesItsQuarryAndKeepsUpAtItsStopDistance) {
  add_kind("hare");
  add_people("hound", aimed<Navigate>(Target::nearest("hare"))).max_speed = 3.5F;
  auto trailing = aimed<Arrive>(Target::nearest("hare"));
  trailing.stop_distance = 4;
  add_kind("rider", {trailing});
  spawn("hare", {}, {3, 0});
  spawn("hound", {-5, 1});
  spawn("rider", {-12, -1});
  const Shot last = run(20).last();
  EXPECT_LT(distance(last[1].position, last[0].position), 0.5F + kRadius);
  EXPECT_NEAR(distance(last[2].position, last[0].position), 4, 0.05);
}

TEST_P(Groups, AHunterThatHasReachedALargeTargetStandsStill) {
  add_kind("keep").radius = 4;
  add_people("a", aimed<Navigate>(Target::nearest("keep")));
  spawn("keep", {});
  spawn("a", {8, 0});
  const Film film = run(8);
  EXPECT_THAT(film.last()[1].position, IsNear(4.2, 0, 0.05));
  EXPECT_LT(film.most(fastest, 6), 0.001F);
}

TEST_P(Groups, NobodyArrivesThroughAWall) {
  add_wall({{0, -5}, {0, 5}});
  auto rule = aimed<Navigate>(Target::goal());
  rule.stop_distance = 3;
  add_people("a", rule);
  spawn_with_goal("a", {-1, 0}, {1, 0});
  EXPECT_EQ(run(2).count<Arrived>(), 0);
  const Film film = run(12);
  EXPECT_GT(film.last()[0].position.x, 0);
  EXPECT_EQ(film.count<Arrived>(), 1);
}

TEST_P(Groups, TwoCrowdsPassInACorridor) {
  add_corridor(60, 3.5F);
  add_people();
  send(block({-7, 0}, 11, 4, 0.85F), {28, 0});
  send(block({7, 0}, 11, 4, 0.85F), {-28, 0});
  const Film film = run(40);
  EXPECT_LT(seconds_to_swap_sides(film, 10), 2.5F * 21.3F / kSpeed);
  EXPECT_GT(closest_pair(film.at(8)), 0.9F * 2 * kRadius);
}

TEST_P(Groups, TwoQueuesTakeTurnsInAPassageThatOnlyOneFits) {
  add_corridor(30, 10);
  for (const float side : {-1.F, 1.F})
    add_polygon({{-1, side * 0.4F}, {1, side * 0.4F}, {1, side * 5}, {-1, side * 5}});
  add_people();
  send(block({-4, 0}, 2, 3, 1), {12, 0});
  send(block({4, 0}, 2, 3, 1), {-12, 0});
  EXPECT_LT(seconds_to_swap_sides(run(70), 3), 70);
}

TEST_P(Groups, RunnersOvertakeWalkers) {
  add_people("runner").max_speed = 4;
  add_people("walker").max_speed = 1;
  send(block({-6, 0}, 2, 2, 0.8F), {60, 0}, "runner");
  send(block({}, 3, 4, 0.7F), {60, 0}, "walker");
  const Shot last = run(12).last();
  for (const Body& runner : std::span(last).first(4)) EXPECT_GT(runner.position.x, -7 + 0.75F * 4 * 12);
}

TEST_P(Groups, ParkedUnitsLetOneThroughALaneAndGoBack) {
  add_corridor(24, 1.3F);
  add_people();
  spawn_with_goal("a", {-5, 0}, {6, 0});
  const std::vector<Vec2> places = block({}, 3, 2, 0.6F);
  for (const Vec2 place : places) spawn_with_goal("a", place, place);
  const Film film = run(30);
  EXPECT_THAT(film.last()[0].position, IsNear(6, 0, 0.1));
  for (std::size_t i = 0; i < places.size(); ++i) EXPECT_LT(distance(film.last()[i + 1].position, places[i]), 0.1F);
  EXPECT_EQ(film.count<Arrived>(), 7) << "being jostled is not leaving";
}

TEST_P(Groups, TheLightGoRoundTheHeavyAndMakeWayForThem) {
  KindDefinition& cart = add_people("cart");
  cart.radius = 1;
  cart.mass = 200;
  cart.max_force = 600;
  add_people();
  spawn_with_goal("cart", {}, {});
  send(block({-6, 0}, 5, 5, 0.7F), {8, 0});
  EXPECT_LT(run(15).most([](const Shot& shot) { return length(shot[0].position); }), 0.2F);

  definition.spawns.clear();
  spawn_with_goal("cart", {-7, 0}, {7, 0});
  for (const Vec2 place : block({}, 4, 16, 0.7F)) spawn_with_goal("a", place, place);
  EXPECT_THAT(run(25).last()[0].position, IsNear(7, 0, 0.1));
}

TEST_P(Groups, ASquadWhoseGoalsOverlapRestsAndEachArrivesOnce) {
  add_people();
  const std::vector<Vec2> starts = block({-6, 0}, 4, 5, 0.8F);
  const std::vector<Vec2> goals = block({}, 4, 5, 0.3F);
  for (std::size_t i = 0; i < starts.size(); ++i) spawn_with_goal("a", starts[i], goals[i]);
  const Film film = run(25);
  EXPECT_LT(film.most(fastest, 20), 0.01F);
  EXPECT_EQ(film.count<Arrived>(), 20);
  for (const Body& body : film.last()) EXPECT_LT(length(body.position), 2.5F);
}

TEST_P(Groups, ACrowdThatCannotGetThereSaysSoOnceEachAndRests) {
  add_wall({{-2, -2}, {2, -2}, {2, 2}, {-2, 2}, {-2, -2}});
  add_people();
  const std::vector<Vec2> starts = block({-8, 0}, 5, 5, 0.8F);
  for (std::size_t i = 0; i < starts.size(); ++i) spawn_with_goal("a", starts[i], {0, static_cast<float>(i % 5) / 4});
  const Film film = run(25);
  EXPECT_EQ(film.count<Unreachable>(), 25);
  EXPECT_EQ(film.count<Arrived>(), 0);
  EXPECT_LT(film.most(fastest, 22), 0.01F);
}

TEST_P(Groups, AColumnRoundsThePathsCornersAndRestsAtItsEnd) {
  add_path("p", {{}, {8, 0}, {2, 5}, {10, 5}});
  add_people("a", FollowPath{.path = {"p"}});
  for (const Vec2 place : block({-3, 0}, 5, 4, 0.7F)) spawn("a", place);
  const Film film = run(35);
  EXPECT_LT(film.most(fastest, 31), 0.01F);
  for (const Body& body : film.last()) EXPECT_LT(distance(body.position, {10, 5}), 3);
}

TEST_P(Groups, AColumnStaysInLineWhenItsLeaderHalts) {
  add_people("leader").max_speed = 1;
  auto following = aimed<FollowLeader>(Target::nearest("leader"));
  following.formation = FollowLeader::Formation::kColumn;
  following.spacing = 1;
  add_people("a", following);
  spawn_with_goal("leader", {}, {10, 0});
  for (int i = 1; i <= 5; ++i) spawn("a", {-static_cast<float>(i), 0});
  const Film film = run(18);
  EXPECT_LT(film.most([](const Shot& shot) { return std::abs(shot.back().position.y); }, 8), 0.3F);
  EXPECT_THAT(film.last().back().position, IsNear(5, 0, 0.3));
}

TEST_P(Groups, ThoseInAQueueFaceTheDoorAndNeverSpinRound) {
  add_wall({{0, -15}, {0, -0.45F}});
  add_wall({{0, 15}, {0, 0.45F}});
  add_people();
  send(block({-3, 0}, 5, 8, 0.7F), {12, 0});
  const Film film = run(8);
  float turned = 0;
  for (std::size_t tick = 1; tick < film.shots.size(); ++tick) {
    for (std::size_t i = 0; i < 40; ++i)
      turned += std::abs(angle_between(film.shots[tick - 1][i].heading, film.shots[tick][i].heading));
  }
  EXPECT_LT(to_degrees(turned) / 40 / 8, 60) << "degrees a second";
}

TEST_P(Groups, AFollowerKeepsItsTimeGap) {
  add_corridor(80, 0.7F);
  add_people("slow").max_speed = 0.8F;
  add_people().time_gap_s = 1.5F;
  spawn_with_goal("slow", {-30, 0}, {38, 0});
  spawn_with_goal("a", {-35, 0}, {38, 0});
  const Shot last = run(25).last();
  EXPECT_NEAR(distance(last[0].position, last[1].position) - 2 * kRadius, 0.8 * 1.5, 0.05);
}

TEST_P(Groups, BodiesThatCoastAreOnlySlightlyTurnedByPassing) {
  add_kind("a").avoidance = true;
  spawn("a", {-10, 0}, {4, 0});
  spawn("a", {10, 0}, {-4, 0});
  EXPECT_THAT(run(6).last()[0].velocity, IsNear(4, 0, 1.2));
}

TEST_P(Groups, WithNoTargetOnlyNavigateAndArriveComeToRest) {
  add_kind("prey");
  add_kind("navigator", {aimed<Navigate>(Target::goal())});
  add_kind("arriver", {aimed<Arrive>(Target::nearest("prey"))});
  add_kind("arrow", {aimed<Seek>(Target::nearest("prey"))});
  add_kind("rover", {aimed<Arrive>(Target::nearest("prey")), Wander{}});
  for (const char* kind : {"navigator", "arriver", "arrow", "rover"}) spawn(kind, {}, {4, 0});
  const Shot last = run(4).last();
  EXPECT_THAT(last[0].velocity, IsNear(0, 0, 1e-4));
  EXPECT_THAT(last[1].velocity, IsNear(0, 0, 1e-4));
  EXPECT_THAT(last[2].velocity, IsNear(4, 0, 1e-4));
  EXPECT_GT(length(last[3].velocity), 4.5F) << "another behaviour takes over in full";
}

}  // namespace
}  // namespace drover
