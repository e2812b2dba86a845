#include "common/wire/obstacle_changes.h"

#include <gmock/gmock.h>

#include <random>

namespace drover {
namespace {

/// Circles that differ only in their radii.
std::vector<Obstacle> circles(const std::vector<float>& radii) {
  std::vector<Obstacle> obstacles(radii.size(), {.points = {{1, 1}}});
  for (std::size_t i = 0; i < radii.size(); ++i) obstacles[i].radius = radii[i];
  return obstacles;
}

TEST(ObstacleChanges, TurnAnyListIntoAnyOther) {
  std::mt19937 random(1);
  const auto some_circles = [&] {
    std::vector<float> radii(random() % 8);
    for (float& radius : radii) radius = static_cast<float>(random() % 5);
    return circles(radii);
  };
  for (int round = 0; round < 2000; ++round) {
    const std::vector<Obstacle> before = some_circles();
    const std::vector<Obstacle> after = some_circles();
    const std::vector<Obstacle> rebuilt = with_changes(before, changes_between(before, after, 100).value()).value();
    ASSERT_TRUE(std::ranges::equal(rebuilt, after, {}, &Obstacle::radius, &Obstacle::radius)) << round;
  }
}

TEST(ObstacleChanges, StaySmallWhenTheLastTakesTheRemovedOnesPlace) {
  const v1::ObstacleChanges changes = changes_between(circles({1, 2, 3, 4, 5, 6}), circles({1, 6, 3, 4, 5}), 1).value();
  EXPECT_THAT(changes.removed(), testing::ElementsAre(1, 5));
  EXPECT_EQ(changes.added_size(), 1);
  EXPECT_TRUE(changes_between(circles({1, 2, 3, 4, 5, 6, 7}), circles({6, 7, 3, 4, 5}), 2));
}

TEST(ObstacleChanges, NameOnlyWhatDiffersAndGiveUpPastTheirLimit) {
  const std::vector<Obstacle> before = circles({1, 2, 3, 4, 5, 6});
  const std::vector<Obstacle> after = circles({1, 3, 4, 9, 5, 6});
  const v1::ObstacleChanges changes = changes_between(before, after, 1).value();
  EXPECT_THAT(changes.removed(), testing::ElementsAre(1));
  ASSERT_EQ(changes.added_size(), 1);
  EXPECT_EQ(changes.added(0).index(), 3);
  EXPECT_EQ(changes.added(0).obstacle().circle().radius(), 9);
  EXPECT_FALSE(changes_between(before, after, 0));
}

TEST(ObstacleChanges, LeaveOutACircleThatHasMovedAlongItsTrackButNotOneWithANewTrack) {
  std::vector<Obstacle> before = circles({1});
  before[0].track = {Path(std::vector<Vec2>{{0, 0}, {9, 0}}, false), 2};
  std::vector<Obstacle> after = before;
  after[0].points[0] = {4, 0};
  EXPECT_EQ(changes_between(before, after, 9).value().ByteSizeLong(), 0);
  after[0].track.path = Path(std::vector<Vec2>{{0, 0}, {9, 1}}, false);
  EXPECT_EQ(changes_between(before, after, 9).value().added_size(), 1);
}

TEST(ObstacleChanges, WithAnIndexOutOfRangeOrOrderAreRefused) {
  for (const std::vector<std::uint32_t>& removed : {std::vector{2U}, {1U, 0U}, {0U, 0U}}) {
    v1::ObstacleChanges changes;
    changes.mutable_removed()->Assign(removed.begin(), removed.end());
    EXPECT_FALSE(with_changes(circles({1, 2}), changes));
  }
  v1::ObstacleChanges changes;
  changes.add_added()->mutable_obstacle()->mutable_circle();
  changes.mutable_added(0)->set_index(3);
  EXPECT_FALSE(with_changes(circles({1, 2}), changes));
}

}  // namespace
}  // namespace drover
