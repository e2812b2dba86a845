// Paths, polygons and trigonometry.
#include "common/geometry/path.h"
#include "common/geometry/polygon.h"
#include "common/geometry/trigonometry.h"
#include "tests/support/matchers.h"

namespace drover {
namespace {

TEST(Trigonometry, AgreesWithTheStandardLibrary) {
  for (int step = -4000; step <= 4000; ++step) {
    const float angle = static_cast<float>(step) / 200;
    const Vec2 unit = direction_of(angle);
    ASSERT_NEAR(unit.x, std::cos(double{angle}), 2e-7) << angle;
    ASSERT_NEAR(unit.y, std::sin(double{angle}), 2e-7) << angle;
    ASSERT_NEAR(angle_of(unit * 37), std::atan2(double{unit.y}, double{unit.x}), 1e-6) << angle;
  }
  EXPECT_EQ(angle_of({}), 0);
}

TEST(Polygon, AConcaveOneDoesNotEncloseItsNotch) {
  std::vector<Vec2> cup{{0, 0}, {1, 0}, {1, 3}, {3, 3}, {3, 0}, {4, 0}, {4, 4}, {0, 4}};
  for (const float area : {10.F, -10.F}) {
    EXPECT_TRUE(encloses(cup, {0.5F, 3}));
    EXPECT_FALSE(encloses(cup, {2, 1}));
    EXPECT_FALSE(encloses(cup, {-1, 3}));
    EXPECT_EQ(signed_area(cup), area);
    EXPECT_FALSE(find_self_crossing(cup));
    std::ranges::reverse(cup);
  }
}

TEST(Polygon, ABowTieCrossesItselfInTheMiddle) {
  EXPECT_THAT(find_self_crossing(std::vector<Vec2>{{0, 0}, {4, 4}, {4, 0}, {0, 4}}).value(), IsNear(2, 2, 1e-6));
  EXPECT_TRUE(find_self_crossing(std::vector<Vec2>{{0, 0}, {2, 2}, {6, 6}, {6, -2}, {2, 2}, {0, 4}}))
      << "through a corner";
}

TEST(Path, IgnoresRepeatedPoints) {
  const Path path(std::vector<Vec2>{{0, 0}, {0, 0}, {3, 0}, {3, 4}, {3, 4}, {0, 0}}, true);
  EXPECT_EQ(path.segments().size(), 3);
  EXPECT_EQ(path.length(), 12);
  EXPECT_TRUE(Path(std::vector<Vec2>{{1, 1}, {1, 1}}, false).empty());
}

TEST(Path, TravelGoesRoundALoopAndToAndFroOnAnOpenPath) {
  const std::vector<Vec2> points{{0, 0}, {3, 0}, {3, 4}};
  EXPECT_THAT(Path(points, true).travel(12 * 1000 + 4).position, IsNear(3, 1, 1e-4));
  EXPECT_THAT(Path(points, true).travel(-5).position, IsNear(3, 4, 1e-4));
  EXPECT_THAT(Path(points, false).travel(8).position, IsNear(3, 3, 1e-4));
  EXPECT_THAT(Path(points, false).travel(8).direction, IsNear(0, -1, 1e-6));
}

TEST(Path, ProjectsOnTheEarlierOfTwoStretchesThatAreAboutAsNear) {
  const Path path(std::vector<Vec2>{{0, 0}, {10, 0}, {10, 1}, {0, 1}}, false);
  EXPECT_FLOAT_EQ(path.project({2, 0.7F}), 19);
  EXPECT_FLOAT_EQ(path.project({2, 0.7F}, 1), 2);
}

}  // namespace
}  // namespace drover
