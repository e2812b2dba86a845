#include "common/geometry/arena.h"
#include "common/geometry/trigonometry.h"
#include "tests/support/property.h"

namespace drover {
namespace {

constexpr Box kYard{{}, {100, 100}};

Obstacle draw_star(int corners) {
  const Vec2 center = draw_point(kYard);
  Obstacle star{.shape = Obstacle::Shape::kPolygon};
  for (int i = 0; i < corners; ++i)
    star.points.push_back(center + direction_of(2 * kPi * static_cast<float>(i) / static_cast<float>(corners)) *
                                       draw_float(4, 9));
  return star;
}

TEST(ObstacleSet, AfterAnyAdditionsAndRemovalsAnswersLikeOneMadeAfresh) {
  expect_property(15, [] {
    Arena arena(kYard.size(), draw_flag() ? Edges::kWall : Edges::kWrap);
    std::vector<ObstacleKey> keys;
    for (int edit = 0; edit < 80; ++edit) {
      if (keys.empty() || draw_int(0, 5) < 3) {
        keys.push_back(
            arena.add(draw_flag() ? draw_star(draw_int(3, 50)) : Obstacle{.points = {draw_point(kYard)}, .radius = 3}));
      } else {
        const auto key = keys.begin() + draw_int(0, static_cast<int>(keys.size()));
        arena.remove(*key);
        keys.erase(key);
      }
      RC_ASSERT(arena.obstacles().size() == keys.size());
      const Arena afresh = arena.with({arena.obstacles().begin(), arena.obstacles().end()});
      for (int probe = 0; probe < 6; ++probe) {
        const Vec2 from = draw_point(kYard);
        const Vec2 to = draw_point(kYard);
        RC_ASSERT(arena.is_clear(from, 1) == afresh.is_clear(from, 1));
        RC_ASSERT(arena.is_open(from, to) == afresh.is_open(from, to));
      }
    }
  });
}

TEST(Contour, AnIndexChangesNoAnswer) {
  expect_property(20, [] {
    const Obstacle star = draw_star(draw_int(40, 300));
    std::vector<Capsule> pieces;
    star.add_outline(0, pieces);
    const BoxIndex index = Contour::make_index(pieces);
    const Contour plain{pieces};
    const Contour indexed{pieces, &index};
    for (int probe = 0; probe < 40; ++probe) {
      const Vec2 point = draw_point(star.bounds().grown(3));
      const Sweep sweep{point, draw_point(star.bounds()) - point, 0.3F};
      RC_ASSERT(indexed.encloses(point) == star.covers(point));
      RC_ASSERT(std::abs(indexed.nearest(point).distance - plain.nearest(point).distance) < 1e-4F);
      RC_ASSERT(indexed.first_touch(sweep).value_or(-1) == plain.first_touch(sweep).value_or(-1));
    }
  });
}

TEST(Arena, FindsTheWayOutOfTheMiddleOfALargeRoundPolygon) {
  Obstacle round{.shape = Obstacle::Shape::kPolygon};
  for (int i = 0; i < 1000; ++i)
    round.points.push_back(Vec2{500, 500} + direction_of(static_cast<float>(i) * kPi / 500) * 200);
  const Arena arena({1000, 1000}, Edges::kWall, {round});
  EXPECT_LT(distance(arena.nearest_clear({520, 500}, 0.5F).value_or(Vec2{}), {700.5F, 500}), 2);
}

}  // namespace
}  // namespace drover
