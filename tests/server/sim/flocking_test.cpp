#include <complex>

#include "server/sim/spatial/nearest.h"
#include "tests/support/agents.h"
#include "tests/support/property.h"
#include "tests/support/scene_suite.h"

namespace drover {
namespace {

DROVER_TICK_BY_TICK_SUITE(Flocking);

TEST_P(Flocking, AnAgentSeesOnlyWithinItsAngle) {
  add_kind("a", {within<Cohesion>(8, 180)});
  spawn("a", {}, {2, 0});
  spawn("a", {-4, 3}, {2, 0});
  const Shot last = run(0.5F).last();
  EXPECT_THAT(last[0].velocity, IsNear(2, 0, 1e-4));
  EXPECT_LT(last[1].velocity.y, -0.01F);
}

TEST_P(Flocking, APileOnOnePointComesApart) {
  add_kind("a", {within<Separation>(2)});
  spawn("a", {}).count = 50;
  EXPECT_GT(closest_pair(run(8).last()), 0.5F);
}

TEST_P(Flocking, SeparationGrowsAsTheInverseSquare) {
  add_kind("a", {within<Separation>(5)});
  for (const Vec2 place : {Vec2{0, 0}, Vec2{2, 0}, Vec2{0, 50}, Vec2{4, 50}}) spawn("a", place);
  const Shot first = run(dt()).last();
  EXPECT_THAT(first[1].velocity / dt(), IsNear(20 / 4., 0, 1e-3));
  EXPECT_THAT(first[3].velocity / dt(), IsNear(20 / 16., 0, 1e-3));
}

TEST_P(Flocking, CohesionGathersAGroupWithoutSlowingIt) {
  add_kind("a", {within<Cohesion>(20)});
  spawn("a", {0, -5}, {3, 0});
  spawn("a", {0, 5}, {3, 0});
  const Shot last = run(8).last();
  EXPECT_LT(distance(last[0].position, last[1].position), 0.5F);
  EXPECT_NEAR(last[0].velocity.x, 3, 0.01);
}

using Point = std::complex<double>;

Point precise(Vec2 v) { return {v.x, v.y}; }

struct Seen {
  Point away;
  Point offset;
  Point velocity;
  double count = 0;
  bool borderline = false;  ///< Rounding could decide whether someone is seen.
};

/// Looks at every other agent, in doubles and with real angles.
Seen look_round(std::span<const AgentInfo> agents, const Body& self, const Sight& sight, std::optional<KindId> of) {
  Seen seen;
  for (const AgentInfo& other : agents) {
    if (other.body.id == self.id || (of && other.kind != of)) continue;
    const Point offset = precise(other.body.position) - precise(self.position);
    const double beyond = std::abs(offset) - sight.radius;
    const double aside = std::abs(std::arg(offset / precise(self.heading))) - sight.angle_deg * std::numbers::pi / 360;
    seen.borderline |= std::abs(std::max(beyond, aside)) < 1e-4;
    if (beyond > 0 || aside > 0) continue;
    seen.away -= offset / std::pow(std::abs(offset), 3);
    seen.offset += offset;
    seen.velocity += precise(other.body.velocity);
    ++seen.count;
  }
  return seen;
}

TEST(FlockingForces, MatchABruteForceSumOverEveryPair) {
  const std::array<Sight, 3> sights{{{5, 270}, {7.5F, 90}, {9, 197}}};
  TestScene scene;
  for (const auto& [name, count] : {std::pair("many", 1500), std::pair("few", 60)}) {
    KindDefinition& kind =
        scene.add_kind(name, {Separation{{sights[0]}}, Alignment{{sights[1]}}, Cohesion{{sights[2]}}});
    kind.max_force = 1e9F;
    kind.max_speed = kMaxSpeed;
    scene.definition.spawns.push_back(
        {.kind = {name}, .count = count, .area = Box{{150, 150}, {250, 250}}, .speed = 3});
  }
  World world(scene.definition);
  const std::vector<AgentInfo> agents = agents_of(world);
  world.step();

  int checked = 0;
  for (const AgentInfo& before : agents) {
    const Seen crowd = look_round(agents, before.body, sights[0], std::nullopt);
    const Seen mates = look_round(agents, before.body, sights[1], before.kind);
    const Seen flock = look_round(agents, before.body, sights[2], before.kind);
    if (crowd.borderline || mates.borderline || flock.borderline || std::abs(crowd.away) > 1000) continue;
    const Point velocity = precise(before.body.velocity);
    Point expected = 20. * crowd.away;
    if (mates.count > 0) expected += (mates.velocity / mates.count - velocity) / 0.1;
    if (flock.count > 0) {
      const Point offset = flock.offset / flock.count;
      expected += offset *
                  (1.5 + 2 * std::sqrt(1.5) * std::real((flock.velocity / flock.count - velocity) * std::conj(offset)) /
                             (std::norm(offset) + 0.25));
    }
    const Point actual = (precise(world.find(before.body.id).value().velocity) - velocity) * 30.;
    ASSERT_LT(std::abs(actual - expected), 1e-3 + 1e-4 * std::abs(expected)) << "agent " << before.body.id;
    ++checked;
  }
  EXPECT_GT(checked, 1500);
}

std::optional<Row> scan_for_nearest(const Agents& agents, const Body& viewer, const ViewCone& cone) {
  std::optional<Row> best;
  const auto offset = [&](Row row) { return agents.now.position(row) - viewer.position; };
  for (Row row = 0; row < agents.size(); ++row) {
    const bool seen = agents.tags[row].id != viewer.id && cone.sees(viewer.heading, offset(row));
    if (seen && (!best || length_squared(offset(row)) < length_squared(offset(*best)))) best = row;
  }
  return best;
}

TEST(Nearest, IsTheOneThatAScanOfAllFinds) {
  expect_property(150, [] {
    Agents agents;
    std::vector<Row> rows;
    const Box area = Box::around({2000, 2000}, draw_flag() ? 3 : draw_float(0, 1500));
    const bool lattice = draw_flag();  // makes ties
    for (int i = draw_int(1, 120); i > 0; --i) {
      const Vec2 place = draw_point(area);
      rows.push_back(agents.add(1, {.position = lattice ? Vec2{std::round(place.x), std::round(place.y)} : place}));
    }
    NearestIndex index;
    index.build(agents, rows);
    for (int query = 0; query < 10; ++query) {
      Body viewer = draw_flag() ? agents.body(0) : Body{.position = draw_point(area.grown(draw_float(0, 400)))};
      viewer.heading = direction_of(draw_float(0, kFullTurn));
      const ViewCone cone =
          ViewCone::of({draw_flag() ? kUnlimited : draw_float(0, 500), draw_flag() ? 360 : draw_float(0, 360)});
      RC_ASSERT(index.find(viewer, cone, {}) == scan_for_nearest(agents, viewer, cone));
    }
  });
}

}  // namespace
}  // namespace drover
