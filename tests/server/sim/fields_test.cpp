#include "tests/support/scene_suite.h"

namespace drover {
namespace {

DROVER_TICK_BY_TICK_SUITE(Fields);

/// Adds the kind "leaf", whose velocity is the sum of all the fields.
KindDefinition& add_leaf(TestScene& scene, const std::vector<FieldDefinition::Rule>& fields,
                         FollowField::Mode mode = FollowField::Mode::kVelocity) {
  FollowField rule{.mode = mode};
  for (const FieldDefinition::Rule& field : fields) {
    rule.fields.push_back({std::to_string(rule.fields.size())});
    scene.definition.fields.push_back({rule.fields.back().name, field});
  }
  KindDefinition& kind = scene.add_kind("leaf", {rule});
  if (mode == FollowField::Mode::kVelocity) kind.motion = Motion::kKinematic;
  return kind;
}

TEST_P(Fields, RepulsionFallsOffAsTheInverseSquareAndFieldsAdd) {
  add_leaf(*this, {RepelField{.at = placed(Vec2{}), .strength = 16, .range = 10}, UniformField{turned({0, 1})}});
  for (const float x : {2.F, -4.F, 11.F}) spawn("leaf", {x, 0});
  const Shot first = run(dt()).last();
  EXPECT_THAT(first[0].velocity, IsNear(4, 1, 1e-3));
  EXPECT_THAT(first[1].velocity, IsNear(-1, 1, 1e-3));
  EXPECT_THAT(first[2].velocity, IsNear(0, 1, 1e-3)) << "out of range";
}

TEST_P(Fields, AgentsPlayersAndObstaclesRepelInProportionToTheirMass) {
  add_leaf(*this, {RepelField{.from = {"rock"}, .strength = 4}, RepelField{.from = {"player"}, .strength = 4},
                   RepelField{.from = {"obstacles"}, .strength = -4}});
  add_kind("rock").mass = 3;
  definition.player.mass = 2;
  add_disc({0, 100}, 5).mass = 4;
  for (const Vec2 place : {Vec2{102, 0}, Vec2{2, 0}, Vec2{7, 100}}) spawn("leaf", place);
  spawn("rock", {100, 0});
  const Shot first = run(dt(), [](World& world) {
                       if (world.tick() == 0) world.apply(Join{});
                     }).last();
  EXPECT_THAT(first[0].velocity, IsNear(3, 0, 1e-3));
  EXPECT_THAT(first[1].velocity, IsNear(2, 0, 1e-3));
  EXPECT_THAT(first[2].velocity, IsNear(-4, 0, 1e-3));
}

TEST_P(Fields, AFieldFollowsItsSourceAndAnAgentDoesNotRepelItself) {
  add_leaf(*this, {RepelField{.from = {"boat"}, .range = 5}, RepelField{.from = {"leaf"}}});
  add_kind("boat");
  spawn("leaf", {0, 1});
  spawn("boat", {-20, 0}, {5, 0});
  const Film film = run(8);
  EXPECT_THAT(film.at(2)[0].position, IsNear(0, 1, 1e-4));
  EXPECT_GT(film.last()[0].position.y, 3);
}

TEST_P(Fields, AVortexIsStrongestAtItsRadius) {
  add_leaf(*this, {VortexField{.at = placed(Vec2{}), .strength = 4, .radius = 10}});
  for (const float x : {5.F, 10.F, 40.F}) spawn("leaf", {x, 0});
  const Shot first = run(dt()).last();
  EXPECT_THAT(first[0].velocity, IsNear(0, 2, 1e-3));
  EXPECT_THAT(first[1].velocity, IsNear(0, 4, 1e-3));
  EXPECT_THAT(first[2].velocity, IsNear(0, 1, 1e-3));
}

TEST(GridField, IsBilinearBetweenCellCentersAndZeroOutside) {
  TestScene scene;
  add_leaf(scene,
           {GridField{.area = Box{{200, 200}, {220, 220}}, .columns = 2, .vectors = {{0, 0}, {4, 0}, {0, 4}, {4, 4}}}})
      .max_speed = 9;
  for (const Vec2 place : {Vec2{7.5F, 10}, Vec2{19, 1}, Vec2{21, 10}}) scene.spawn("leaf", place);
  const Shot first = scene.run(scene.dt()).last();
  EXPECT_THAT(first[0].velocity, IsNear(1, 2, 1e-4));
  EXPECT_THAT(first[1].velocity, IsNear(4, 0, 1e-4));
  EXPECT_THAT(first[2].velocity, IsNear(0, 0, 1e-4));
}

TEST_P(Fields, AsAForceItIsDividedByMassAndCapped) {
  add_leaf(*this, {UniformField{turned({6, 0})}}, FollowField::Mode::kForce).mass = 3;
  spawn("leaf", {});
  const Film film = run(5);
  EXPECT_THAT(film.at(1)[0].velocity, IsNear(2, 0, 1e-3));
  EXPECT_THAT(film.last()[0].velocity, IsNear(5, 0, 1e-3));
}

TEST_P(Fields, AsAWindItPushesPastTheSpeedAndForceCaps) {
  add_leaf(*this, {UniformField{turned({60, 0})}}, FollowField::Mode::kPush).mass = 2;
  spawn("leaf", {});
  const Film film = run(6);
  EXPECT_NEAR(film.last()[0].position.x - film.at(5)[0].position.x, 60 / 2. * 0.5, 0.01) << "force / mass * fade_time";
}

TEST_P(Fields, AnAgentInALocalMinimumReportsBeingStuck) {
  add_leaf(*this,
           {UniformField{turned({2, 0})}, RepelField{.at = placed({10, 2})}, RepelField{.at = placed({10, -2})}});
  spawn("leaf", {0, 0.1F});
  spawn("leaf", {0, 20});
  const Film film = run(12);
  ASSERT_EQ(film.count<Stuck>(), 1);
  EXPECT_EQ(std::get<Stuck>(film.events.back()).agent, 1);
}

TEST_P(Fields, AnAgentAtItsAttractorOrInCalmIsNotStuck) {
  add_leaf(*this, {RepelField{.at = placed(Vec2{}), .strength = -50, .range = 20}});
  spawn("leaf", {5, 0});
  spawn("leaf", {50, 0});
  EXPECT_EQ(run(12).count<Stuck>(), 0);
}

}  // namespace
}  // namespace drover
