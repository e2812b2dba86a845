// Each lane is one agent, and candidates are broadcast to all lanes in row order. An agent's sum is thus the same
// sequence of additions whatever the vector's width, and no lanes are ever added together.
#include "server/sim/spatial/neighbor_sums.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/spatial/neighbor_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace drover::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Agents that share one vector, and a box round all that they can see.
struct Group {
  std::size_t first = 0;
  std::size_t count = 0;
  Box view;
};

/// Adds agents to the group while each widens the group's view by less than a separate view would cost.
HWY_INLINE Group next_group(const Batch& batch, std::size_t first, std::size_t lanes, float radius) {
  const float reach = radius * 1.001F + kSamePoint;  // past any rounding in the distance test
  const auto area = [](const Box& box) { return box.size().x * box.size().y; };
  Group group{first, 1, Box::around(batch.position(first), reach)};
  const float alone = 2 * area(group.view);
  for (; group.count < lanes && first + group.count < batch.size(); ++group.count) {
    const Box wider = group.view.including(Box::around(batch.position(first + group.count), reach));
    if (area(wider) - area(group.view) > alone) break;
    group.view = wider;
  }
  return group;
}

template <unsigned Wanted, typename Lanes>
HWY_INLINE void sum_group(Lanes d, const Agents& agents, std::span<const PointGrid::Run> runs, const Batch& batch,
                          std::size_t first, const NeighborQuery& query, NeighborSums& sums) {
  constexpr bool kAway = (Wanted & NeighborQuery::bit_of(NeighborSum::kAway)) != 0;
  constexpr bool kFlow = (Wanted & NeighborQuery::bit_of(NeighborSum::kFlow)) != 0;
  constexpr bool kCenter = (Wanted & NeighborQuery::bit_of(NeighborSum::kCenter)) != 0;
  const auto x = hn::LoadU(d, &batch.x[first]);
  const auto y = hn::LoadU(d, &batch.y[first]);
  const auto hx = hn::LoadU(d, &batch.hx[first]);
  const auto hy = hn::LoadU(d, &batch.hy[first]);
  const auto one = hn::Set(d, 1.F);
  // NOLINTBEGIN(readability-isolate-declaration): sizeless vectors cannot be gathered in a struct
  auto away_x = hn::Zero(d), away_y = away_x, coincident = away_x;
  auto flow_x = away_x, flow_y = away_x, flow_count = away_x;
  auto center_x = away_x, center_y = away_x, center_vx = away_x, center_vy = away_x, center_count = away_x;
  // NOLINTEND(readability-isolate-declaration)

  const Kinematics& now = agents.now;
  for (const PointGrid::Run run : runs) {
    for (Row other = run.begin; other < run.end; ++other) {
      const KindId kind = agents.tags[other].kind;
      const auto dx = hn::Sub(hn::Set(d, now.x[other]), x);
      const auto dy = hn::Sub(hn::Set(d, now.y[other]), y);
      const auto squared = hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy));
      const auto ahead = hn::Add(hn::Mul(dx, hx), hn::Mul(dy, hy));
      // Bearings are compared as signed squares, so that they need not wait for the square root.
      const auto bearing = hn::Mul(ahead, hn::Abs(ahead));
      const auto apart = hn::Gt(squared, hn::Set(d, square(kSamePoint)));
      if constexpr (kAway) {
        const auto near = hn::Le(squared, hn::Set(d, query.reach(NeighborSum::kAway, kind)));
        const auto seen = hn::And(hn::And(near, apart),
                                  hn::Ge(bearing, hn::Mul(squared, hn::Set(d, query.min_bearing(NeighborSum::kAway)))));
        const auto push = hn::IfThenElseZero(seen, hn::Mul(hn::Sqrt(squared), hn::Div(one, hn::Mul(squared, squared))));
        away_x = hn::Sub(away_x, hn::Mul(dx, push));
        away_y = hn::Sub(away_y, hn::Mul(dy, push));
        coincident = hn::Add(coincident, hn::IfThenElseZero(hn::AndNot(apart, near), one));
      }
      if constexpr (kFlow) {
        const auto near = hn::Le(squared, hn::Set(d, query.reach(NeighborSum::kFlow, kind)));
        const auto seen = hn::And(hn::And(near, apart),
                                  hn::Ge(bearing, hn::Mul(squared, hn::Set(d, query.min_bearing(NeighborSum::kFlow)))));
        flow_x = hn::Add(flow_x, hn::IfThenElseZero(seen, hn::Set(d, now.vx[other])));
        flow_y = hn::Add(flow_y, hn::IfThenElseZero(seen, hn::Set(d, now.vy[other])));
        flow_count = hn::Add(flow_count, hn::IfThenElseZero(seen, one));
      }
      if constexpr (kCenter) {
        const auto near = hn::Le(squared, hn::Set(d, query.reach(NeighborSum::kCenter, kind)));
        const auto seen =
            hn::And(hn::And(near, apart),
                    hn::Ge(bearing, hn::Mul(squared, hn::Set(d, query.min_bearing(NeighborSum::kCenter)))));
        center_x = hn::Add(center_x, hn::IfThenElseZero(seen, dx));
        center_y = hn::Add(center_y, hn::IfThenElseZero(seen, dy));
        center_vx = hn::Add(center_vx, hn::IfThenElseZero(seen, hn::Set(d, now.vx[other])));
        center_vy = hn::Add(center_vy, hn::IfThenElseZero(seen, hn::Set(d, now.vy[other])));
        center_count = hn::Add(center_count, hn::IfThenElseZero(seen, one));
      }
    }
  }

  // Lanes past the group's end hold nonsense, which the next group overwrites.
  hn::StoreU(away_x, d, &sums.away_x[first]);
  hn::StoreU(away_y, d, &sums.away_y[first]);
  hn::StoreU(coincident, d, &sums.coincident[first]);
  hn::StoreU(flow_x, d, &sums.flow_x[first]);
  hn::StoreU(flow_y, d, &sums.flow_y[first]);
  hn::StoreU(flow_count, d, &sums.flow_count[first]);
  hn::StoreU(center_x, d, &sums.center_x[first]);
  hn::StoreU(center_y, d, &sums.center_y[first]);
  hn::StoreU(center_vx, d, &sums.center_vx[first]);
  hn::StoreU(center_vy, d, &sums.center_vy[first]);
  hn::StoreU(center_count, d, &sums.center_count[first]);
}

/// Picks the loop that has only the wanted sums compiled in.
template <std::size_t MaxLanes, unsigned Wanted = 1>
void sum_batch(const Agents& agents, const PointGrid& grid, const Batch& batch, const NeighborQuery& query,
               NeighborSums& sums) {
  if constexpr (Wanted + 1 < 1U << NeighborQuery::kSums) {
    if (query.wanted() != Wanted) return sum_batch<MaxLanes, Wanted + 1>(agents, grid, batch, query, sums);
  }
  const hn::CappedTag<float, MaxLanes> d;
  thread_local std::vector<PointGrid::Run> runs;
  for (std::size_t first = 0; first < batch.size();) {
    const Group group = next_group(batch, first, hn::Lanes(d), query.radius());
    runs.clear();
    grid.for_each_run(group.view, [](PointGrid::Run run) { runs.push_back(run); });
    sum_group<Wanted>(d, agents, runs, batch, first, query, sums);
    first += group.count;
  }
}

void sum_widest(const Agents& agents, const PointGrid& grid, const Batch& batch, const NeighborQuery& query,
                NeighborSums& sums) {
  sum_batch<kMaxLanes>(agents, grid, batch, query, sums);
}

}  // namespace
}  // namespace drover::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drover {

HWY_EXPORT(sum_widest);

void sum_neighbors(const Agents& agents, const PointGrid& grid, const Batch& batch, const NeighborQuery& query,
                   Simd simd, NeighborSums& sums) {
  const auto sum = simd == Simd::kScalar ? HWY_STATIC_DISPATCH(sum_batch<1>) : HWY_DYNAMIC_DISPATCH(sum_widest);
  sum(agents, grid, batch, query, sums);
}

}  // namespace drover
#endif
