// Each lane is one candidate, and the candidates keep their order, so the vector's width cannot change a result.
#include "server/sim/systems/avoidance/neighbor_search.h"

#include <tuple>

#include "server/sim/core/lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/systems/avoidance/neighbor_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace drover::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Writes the rows of `run` that are in range to `out`, which has room for a vector more. Returns how many.
template <typename Lanes>
HWY_INLINE std::size_t collect(Lanes d, const Crowd& crowd, PointGrid::Run run, const Search& search, Row* out) {
  const hn::RebindToSigned<Lanes> whole;
  const hn::RebindToUnsigned<Lanes> stored;
  const Row self = search.self;
  std::size_t count = 0;
  for (Row first = run.begin; first < run.end; first += static_cast<Row>(hn::Lanes(d))) {
    const auto dx = hn::Sub(hn::LoadU(d, &crowd.x[first]), hn::Set(d, crowd.bodies[self].position.x));
    const auto dy = hn::Sub(hn::LoadU(d, &crowd.y[first]), hn::Set(d, crowd.y[self]));
    const auto reach = hn::Add(hn::LoadU(d, &crowd.radius[first]), hn::Set(d, crowd.radius[self] + search.range));
    const auto close = hn::Le(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), hn::Mul(reach, reach));
    const auto rows = hn::Add(hn::Iota(whole, 0), hn::Set(whole, static_cast<std::int32_t>(first)));
    const auto others = hn::AndNot(hn::Eq(rows, hn::Set(whole, static_cast<std::int32_t>(self))),
                                   hn::Lt(rows, hn::Set(whole, static_cast<std::int32_t>(run.end))));
    const auto near = hn::And(hn::RebindMask(whole, close), others);
    hn::StoreU(hn::BitCast(stored, hn::Compress(rows, near)), stored, out + count);
    count += hn::CountTrue(whole, near);
  }
  return count;
}

/// Moves the nearest neighbours to the front, by rising row. A tie goes to the row closest to
/// the agent's own, so that a pile on one point does not all push against the same few.
HWY_NOINLINE void keep_nearest(const Crowd& crowd, Row self, std::span<Row> rows) {
  using Rank = std::tuple<float, Row, Row>;
  thread_local std::vector<Rank> ranks;
  ranks.resize(rows.size());
  std::ranges::transform(rows, ranks.begin(), [&](Row row) {
    const float gap = distance(crowd.bodies[row].position, crowd.bodies[self].position) - crowd.radius[row];
    return Rank{gap, std::max(row, self) - std::min(row, self), row};
  });
  std::ranges::nth_element(ranks, ranks.begin() + kMaxNeighbors);
  for (std::size_t i = 0; i < kMaxNeighbors; ++i) rows[i] = std::get<2>(ranks[i]);
  std::ranges::sort(rows.first(kMaxNeighbors));
}

/// A run this long is a heap of bodies that lie on top of one another. Its rows go from left to right, and only those
/// that are nearest to the agent that way are looked at, so that the cost of a heap is not the square of its size.
constexpr Row kMaxRun = 512;

HWY_NOINLINE PointGrid::Run narrowed(const Crowd& crowd, PointGrid::Run run, Row self) {
  Row low = run.begin;
  Row high = run.end;
  if (self >= run.begin && self < run.end) low = high = self;
  while (low < high) {
    const Row middle = low + (high - low) / 2;
    if (crowd.bodies[middle].position.x < crowd.bodies[self].position.x) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const Row begin = std::clamp(low, run.begin + kMaxRun / 2, run.end - kMaxRun / 2) - kMaxRun / 2;
  return {begin, begin + kMaxRun};
}

/// Adds the outliers in range to the first `count` of `found`, keeps the rows rising, and returns their new number.
HWY_NOINLINE std::size_t add_outliers(const Crowd& crowd, const Search& search, std::span<Row> found,
                                      std::size_t count) {
  const AvoidanceBody& self = crowd.bodies[search.self];
  const std::size_t usual = count;
  crowd.outlier_index.for_each(Box::around(self.position, self.radius + search.range), [&](std::uint32_t i) {
    const Row row = crowd.outliers[i];
    const float gap = distance(self.position, crowd.bodies[row].position) - self.radius - crowd.reach_of(row);
    if (row != search.self && gap <= search.range) found[count++] = row;
  });
  if (count > usual) std::ranges::sort(found.first(count));
  return count;
}

template <std::size_t MaxLanes>
HWY_FLATTEN void search_with(const Crowd& crowd, const AgentGrid& grid, std::span<Search> searches) {
  thread_local std::vector<Row> room;
  if (room.size() < crowd.x.size()) room.resize(crowd.x.size());
  const std::span<Row> found = room;
  for (Search& search : searches) {
    const AvoidanceBody& self = crowd.bodies[search.self];
    std::size_t count = 0;
    grid.for_each_run(Box::around(self.position, search.range + self.radius + crowd.widest + 0.01F),
                      [&](PointGrid::Run run) HWY_ATTR {
                        if (run.end - run.begin > kMaxRun) run = narrowed(crowd, run, search.self);
                        count += collect(hn::CappedTag<float, MaxLanes>(), crowd, run, search, &found[count]);
                      });
    if (!crowd.outliers.empty()) count = add_outliers(crowd, search, found, count);
    if (count > kMaxNeighbors) keep_nearest(crowd, search.self, found.first(count));
    search.in_range = count;
    for (std::size_t i = 0; i < kMaxNeighbors; ++i) search.rows[i] = found[i];
  }
}

void search_widest(const Crowd& crowd, const AgentGrid& grid, std::span<Search> searches) {
  search_with<kMaxLanes>(crowd, grid, searches);
}

}  // namespace
}  // namespace drover::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drover {

HWY_EXPORT(search_widest);

void search_neighbors(const Crowd& crowd, const AgentGrid& grid, Simd simd, std::span<Search> searches) {
  const auto kernel = simd == Simd::kScalar ? HWY_STATIC_DISPATCH(search_with<1>) : HWY_DYNAMIC_DISPATCH(search_widest);
  kernel(crowd, grid, searches);
}

}  // namespace drover
#endif
