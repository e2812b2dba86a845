// Sliding among walls, lines of sight, and finding clear places.
#include "common/geometry/arena.h"

#include "common/geometry/polygon.h"
#include "common/geometry/trigonometry.h"
#include "tests/support/matchers.h"
#include "tests/support/property.h"

namespace drover {
namespace {

Obstacle wall(std::vector<Vec2> points) { return {.shape = Obstacle::Shape::kWall, .points = std::move(points)}; }
Obstacle polygon(std::vector<Vec2> points) { return {.shape = Obstacle::Shape::kPolygon, .points = std::move(points)}; }

TEST(Arena, AMoveIntoAWallKeepsItsPartAlongTheWall) {
  const Arena arena({100, 100}, Edges::kWall, {wall({{50, 0}, {50, 100}})});
  const Slide slide = arena.slide({48, 20}, 0.5F, {4, 3}, {8, 6});
  EXPECT_THAT(slide.position, IsNear(49.5, 23, 1e-3));
  EXPECT_THAT(slide.velocity, IsNear(0, 6, 1e-5));
}

TEST(Arena, EdgesHoldABodyAtItsRadiusOrWrapIt) {
  for (const bool obstacles : {false, true}) {
    const std::vector<Obstacle> some(obstacles ? 1 : 0, wall({{40, 40}, {41, 41}}));
    const Slide held = Arena({100, 100}, Edges::kWall, some).slide({98, 10}, 1, {5, 2}, {5, 2});
    EXPECT_THAT(held.position, IsNear(99, 12, 1e-3));
    EXPECT_THAT(held.velocity, IsNear(0, 2, 1e-5));
    const Slide wrapped = Arena({100, 100}, Edges::kWrap, some).slide({98, 1}, 1, {5, -2});
    EXPECT_THAT(wrapped.position, IsNear(3, 99, 1e-4));
    EXPECT_TRUE(wrapped.wrapped);
  }
}

TEST(Arena, WrappingDoesNotCarryABodyThroughAWallOnTheFarSide) {
  const Arena arena({100, 100}, Edges::kWrap, {wall({{0.2F, 0}, {0.2F, 100}})});
  EXPECT_THAT(arena.slide({98, 50}, 0.5F, {30, 0}).position, IsNear(99.7, 50, 1e-3));
}

TEST(Arena, ABodyPassesAGapOfJustItsOwnWidth) {
  const Arena arena({100, 100}, Edges::kWall, {wall({{10, 10}, {60, 10}}), wall({{10, 11}, {60, 11}})});
  Vec2 position{5, 10.5F};
  for (int step = 0; step < 600; ++step)
    position = arena.slide(position, 0.5F, {0.1F, position.x > 11 && position.x < 59 ? 0.01F : 0}).position;
  EXPECT_GT(position.x, 64);
}

TEST(Arena, ALongSlideFarFromTheOriginNeitherSinksInNorSticks) {
  const Vec2 along = direction_of(0.6F);
  const Vec2 start{3000, 3000};
  const Arena arena({4096, 4096}, Edges::kWall, {wall({start - along * 10, start + along * 1000})});
  for (const float push : {0.F, 0.02F}) {
    Vec2 position = start + right_of(along) * 0.5F;
    for (int step = 0; step < 10'000; ++step) {
      position = arena.slide(position, 0.5F, along * 0.08F - right_of(along) * push).position;
      ASSERT_GT(cross(along, position - start), 0.497F) << step;
    }
    EXPECT_NEAR(dot(position - start, along), 800, 4);
  }
}

TEST(Arena, ABodyDrivenIntoASharpCornerComesToRestThere) {
  const Arena arena({100, 100}, Edges::kWall, {wall({{10, 45}, {60, 50}, {10, 55}})});
  Slide slide{.position = {20, 51}};
  for (int step = 0; step < 200; ++step) slide = arena.slide(slide.position, 0.5F, {1, 0}, {60, 0});
  EXPECT_THAT(slide.position, IsNear(60 - 0.5 / std::sin(std::atan(0.1)), 50, 0.05));
  EXPECT_EQ(slide.velocity, Vec2{});
}

TEST(Arena, NoMoveOfAnyLengthLeavesAClosedRoom) {
  expect_property(300, [] {
    // A star has corners of every sharpness, pointing both in and out.
    const Vec2 center = draw_point({{100, 100}, {4000, 4000}});
    std::vector<Vec2> room(draw_int(4, 14));
    for (std::size_t i = 0; i < room.size(); ++i) {
      room[i] = center +
                direction_of(kFullTurn * static_cast<float>(i) / static_cast<float>(room.size())) * draw_float(4, 60);
    }
    std::vector<Vec2> closed = room;
    closed.push_back(room.front());
    const Arena arena({4096, 4096}, draw_flag() ? Edges::kWall : Edges::kWrap, {wall(closed)});
    const float radius = draw_flag() ? 0.01F : draw_float(0.01F, 1);
    Vec2 position = center;
    for (int step = 0; step < 40; ++step) {
      const Vec2 aim =
          draw_flag() ? room[draw_int(0, static_cast<int>(room.size()))] - position : draw_point(Box::around({}, 1));
      position = arena.slide(position, radius, normalize(aim) * (draw_flag() ? draw_float(0, 2) : draw_float(0, 1000)))
                     .position;
      RC_ASSERT(encloses(room, position));
      RC_ASSERT(arena.is_clear(position, radius - 0.002F));
    }
  });
}

TEST(Arena, AMovingCirclePushesABodyButNotThroughAWall) {
  const Obstacle roller{.points = {{}}, .radius = 3, .track = {Path(std::vector<Vec2>{{10, 50}, {90, 50}}, false), 10}};
  Arena arena({100, 100}, Edges::kWall, {roller, wall({{50, 0}, {50, 100}})});
  Vec2 position{20, 50};
  for (int tick = 1; tick <= 420; ++tick) {
    arena.set_time(tick / 60.);
    position = arena.slide(position, 0.5F, {}).position;
    ASSERT_LT(position.x, 49.502F);
    if (tick == 120) {
      EXPECT_THAT(position, IsNear(33.5, 50, 0.01));
    }
  }
}

TEST(Arena, SightIsOpenJustWhereNoWallCrossesIt) {
  expect_property(200, [] {
    const Box area{{1, 1}, {99, 99}};
    std::vector<Obstacle> walls(draw_int(1, 10));
    for (Obstacle& one : walls) one = wall({draw_point(area), draw_point(area)});
    const Vec2 from = draw_point(area);
    const Vec2 to = draw_point(area);
    const bool crossed = std::ranges::any_of(
        walls, [&](const Obstacle& one) { return segments_cross(from, to, one.points[0], one.points[1]); });
    RC_ASSERT(Arena({100, 100}, Edges::kWall, walls).is_open(from, to) == !crossed);
  });
}

TEST(Arena, FindsAClearPlaceNearOneThatIsNot) {
  const Arena arena({100, 100}, Edges::kWall,
                    {polygon({{40, 40}, {60, 40}, {60, 60}, {40, 60}}), wall({{10, 0}, {10, 100}})});
  EXPECT_THAT(arena.nearest_clear({9.9F, 30}, 0.5F).value(), IsNear(9.5, 30, 1e-3)) << "on its own side of the wall";
  EXPECT_THAT(arena.nearest_clear({57, 50}, 0.5F).value(), IsNear(60.5, 50, 1.5));
  EXPECT_FALSE(
      Arena({10, 10}, Edges::kWall, {polygon({{0, 0}, {10, 0}, {10, 10}, {0, 10}})}).nearest_clear({5, 5}, 0.5F));
}

}  // namespace
}  // namespace drover
