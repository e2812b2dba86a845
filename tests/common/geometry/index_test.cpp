// The spatial indexes, against brute force.
#include <random>
#include <set>

#include "common/geometry/box_index.h"
#include "common/geometry/point_grid.h"
#include "tests/support/property.h"

namespace drover {
namespace {

constexpr Box kWorld{{0, 0}, {4096, 4096}};

TEST(PointGrid, RunsHoldEveryPointInTheBox) {
  expect_property(200, [] {
    std::vector<float> x;
    std::vector<float> y;
    for (int cluster = draw_int(1, 4); cluster > 0; --cluster) {
      const Box area = Box::around(draw_point(kWorld), draw_flag() ? draw_float(0, 0.01F) : draw_float(0, 300));
      for (int i = draw_int(1, 60); i > 0; --i) {
        const Vec2 point = draw_point(area);
        x.push_back(point.x);
        y.push_back(point.y);
      }
    }
    PointGrid grid;
    grid.build(x, y, draw_flag() ? 0 : draw_float(0.001F, 50));
    const Box box = Box::around({x.back(), y.back()}, draw_float(0, 200));
    std::multiset<std::uint32_t> found;
    grid.for_each_run(box, [&](PointGrid::Run run) {
      found.insert(grid.order().begin() + run.begin, grid.order().begin() + run.end);
    });
    for (std::uint32_t i = 0; i < x.size(); ++i)
      RC_ASSERT(found.count(i) == 1U || (!found.contains(i) && !box.contains({x[i], y[i]})));
  });
}

TEST(PointGrid, SharingTheSortChangesNoPlace) {
  const ParallelFor backwards = [](std::size_t count, const std::function<void(std::size_t)>& job) {
    while (count > 0) job(--count);
  };
  PointGrid shared;  // kept, since a world builds on what its last tick left
  expect_property(30, [&] {
    const Box area = Box::around(draw_point(kWorld), draw_flag() ? draw_float(0, 0.01F) : draw_float(0, 2000));
    const float strip_height = draw_flag() ? 0 : draw_float(0.001F, 50);
    const bool flat = draw_int(0, 5) == 0;
    std::vector<float> x(draw_int(30'000, 120'000));
    std::vector<float> y(x.size());
    std::minstd_rand random(x.size());
    std::uniform_real_distribution<float> unit;
    for (float& each : x) each = area.min.x + area.size().x * unit(random);
    for (float& each : y) each = area.min.y + (flat ? 0 : area.size().y * square(square(unit(random))));
    if (draw_flag()) {
      std::ranges::sort(y);
      std::swap(y.front(), y.back());  // as when agents wrap
    }

    PointGrid alone;
    alone.build(x, y, strip_height);
    shared.build(x, y, strip_height, backwards);
    RC_ASSERT(std::ranges::equal(shared.order(), alone.order()));
    const auto runs_of = [box = Box::around(draw_point(area), area.size().x)](const PointGrid& grid) {
      std::vector<std::pair<std::uint32_t, std::uint32_t>> runs;
      grid.for_each_run(box, [&](PointGrid::Run run) { runs.emplace_back(run.begin, run.end); });
      return runs;
    };
    RC_ASSERT(runs_of(shared) == runs_of(alone));
  });
}

TEST(PointGrid, CellsStaySmallWhenAVastWorldHoldsTwoTightCrowds) {
  std::vector<float> x;
  std::vector<float> y;
  for (int i = 0; i < 20'000; ++i) {
    const int corner = i % 2 * 3990;
    const int column = i / 2 % 100;
    const int row = i / 200;
    x.push_back(static_cast<float>(corner + column));
    y.push_back(static_cast<float>(corner + row));
  }
  PointGrid grid;
  grid.build(x, y, 2);
  std::uint32_t candidates = 0;
  grid.for_each_run(Box::around({50, 50}, 2), [&](PointGrid::Run run) { candidates += run.end - run.begin; });
  EXPECT_GE(candidates, 25);
  EXPECT_LE(candidates, 50);

  candidates = 0;
  float best = kUnlimited;
  const Vec2 far_off{2000, 1000};
  grid.search_outward(far_off, kWorld, best, [&](PointGrid::Run run) {
    for (std::uint32_t place = run.begin; place < run.end; ++place, ++candidates) {
      best = std::min(best, length_squared(Vec2{x[grid.order()[place]], y[grid.order()[place]]} - far_off));
    }
    return best;
  });
  EXPECT_EQ(best, length_squared(Vec2{99, 99} - far_off));
  EXPECT_LT(candidates, 1000) << "finding the nearest must not scan them all";
}

TEST(BoxIndex, FindsJustTheBoxesThatOverlap) {
  expect_property(100, [] {
    std::vector<Box> boxes(draw_int(0, 80));
    for (Box& box : boxes)
      box = draw_flag() ? Box::spanning(draw_point(kWorld), draw_point(kWorld)) : Box::around(draw_point(kWorld), 1);
    const Box area = Box::around(draw_point(kWorld), draw_float(0, 900));
    std::multiset<std::uint32_t> found;
    BoxIndex(boxes).for_each(area, [&](std::uint32_t i) { found.insert(i); });
    for (std::uint32_t i = 0; i < boxes.size(); ++i) RC_ASSERT(found.count(i) == (boxes[i].overlaps(area) ? 1U : 0U));
  });
}

}  // namespace
}  // namespace drover
