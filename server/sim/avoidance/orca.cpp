// Each lane is one neighbour, and no lanes are ever combined, so the vector's width cannot change a result.
#include "server/sim/avoidance/orca.h"

#include <numeric>
#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/avoidance/orca.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace drover::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

struct Candidates {
  std::vector<PointGrid::Run> runs;
  std::vector<std::int32_t> rows;
  std::vector<float> gaps;
  std::size_t count = 0;
};

template <typename Lanes>
HWY_INLINE void collect(Lanes d, const Crowd& crowd, PointGrid::Run run, Row self, float range, Candidates& found) {
  const hn::RebindToSigned<Lanes> whole;
  if (const std::size_t room = found.count + run.end - run.begin + kMostAvoided; found.rows.size() < room) {
    found.rows.resize(2 * room);
    found.gaps.resize(2 * room);
  }
  for (Row first = run.begin; first < run.end; first += static_cast<Row>(hn::Lanes(d))) {
    const auto dx = hn::Sub(hn::LoadU(d, &crowd.x[first]), hn::Set(d, crowd.x[self]));
    const auto dy = hn::Sub(hn::LoadU(d, &crowd.y[first]), hn::Set(d, crowd.y[self]));
    const auto both = hn::Add(hn::LoadU(d, &crowd.radius[first]), hn::Set(d, crowd.radius[self]));
    const auto gap = hn::Sub(hn::Sqrt(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy))), both);
    const auto rows = hn::Iota(whole, static_cast<std::int32_t>(first));
    const auto others = hn::AndNot(hn::Eq(rows, hn::Set(whole, static_cast<std::int32_t>(self))),
                                   hn::Lt(rows, hn::Set(whole, static_cast<std::int32_t>(run.end))));
    const auto near = hn::And(hn::Le(gap, hn::Set(d, range)), hn::RebindMask(d, others));
    hn::StoreU(hn::Compress(rows, hn::RebindMask(whole, near)), whole, &found.rows[found.count]);
    hn::StoreU(hn::Compress(gap, near), d, &found.gaps[found.count]);
    found.count += hn::CountTrue(d, near);
  }
}

/// Keeps their order. Of those as near as the last one kept, it takes the rows closest to the agent's own, so that a
/// pile on one point does not all push against the same few.
void keep_nearest(Candidates& found, Row self) {
  thread_local std::vector<std::uint32_t> order;
  order.resize(found.count);
  std::iota(order.begin(), order.end(), 0U);
  const auto rank = [&](std::uint32_t i) {
    return std::tuple(found.gaps[i], std::abs(found.rows[i] - static_cast<std::int32_t>(self)), i);
  };
  std::ranges::nth_element(order, order.begin() + kMostAvoided, {}, rank);
  std::sort(order.begin(), order.begin() + kMostAvoided);
  for (std::size_t i = 0; i < kMostAvoided; ++i) {
    found.rows[i] = found.rows[order[i]];
    found.gaps[i] = found.gaps[order[i]];
  }
}

template <typename Lanes>
HWY_INLINE void make_planes(Lanes d, const Crowd& crowd, Row self, float horizon_s, std::size_t first,
                            Neighborhood& near) {
  constexpr float kTiny = 1e-12F;
  constexpr float kPartingSeconds = 0.25F;  // bodies that overlap already are asked to part in this long
  const auto rows = hn::Load(hn::RebindToSigned<Lanes>(), &near.rows[first]);
  const auto own_vx = hn::Set(d, crowd.vx[self]);
  const auto own_vy = hn::Set(d, crowd.vy[self]);
  const auto px = hn::Sub(hn::GatherIndex(d, crowd.x.data(), rows), hn::Set(d, crowd.x[self]));
  const auto py = hn::Sub(hn::GatherIndex(d, crowd.y.data(), rows), hn::Set(d, crowd.y[self]));
  const auto vx = hn::Sub(own_vx, hn::GatherIndex(d, crowd.vx.data(), rows));
  const auto vy = hn::Sub(own_vy, hn::GatherIndex(d, crowd.vy.data(), rows));
  const auto both = hn::Add(hn::GatherIndex(d, crowd.radius.data(), rows), hn::Set(d, crowd.radius[self]));
  const auto own_share = hn::Sub(hn::Set(d, 1.F), hn::GatherIndex(d, crowd.share.data(), rows));
  const auto squared = hn::Add(hn::Add(hn::Mul(px, px), hn::Mul(py, py)), hn::Set(d, kTiny));
  const auto both_squared = hn::Mul(both, both);

  // The relative velocities that collide form a cone, cut off by a circle. `w` is from that circle's centre.
  const auto per_horizon = hn::Set(d, 1 / horizon_s);
  const auto wx = hn::Sub(vx, hn::Mul(px, per_horizon));
  const auto wy = hn::Sub(vy, hn::Mul(py, per_horizon));
  const auto w_squared = hn::Add(hn::Add(hn::Mul(wx, wx), hn::Mul(wy, wy)), hn::Set(d, kTiny));
  const auto w_along = hn::Add(hn::Mul(wx, px), hn::Mul(wy, py));
  const auto by_circle =
      hn::And(hn::Lt(w_along, hn::Zero(d)), hn::Gt(hn::Mul(w_along, w_along), hn::Mul(both_squared, w_squared)));
  const auto overlap = hn::Le(squared, both_squared);

  // The outward normal of the cone's nearer side, of the circle, or if they overlap, straight away. Not yet of unit
  // length.
  const auto leg =
      hn::CopySign(hn::Sqrt(hn::Abs(hn::Sub(squared, both_squared))), hn::Sub(hn::Mul(px, wy), hn::Mul(py, wx)));
  auto nx = hn::IfThenElse(by_circle, wx, hn::Neg(hn::Add(hn::Mul(px, both), hn::Mul(py, leg))));
  auto ny = hn::IfThenElse(by_circle, wy, hn::Sub(hn::Mul(px, leg), hn::Mul(py, both)));
  nx = hn::IfThenElse(overlap, hn::Neg(px), nx);
  ny = hn::IfThenElse(overlap, hn::Neg(py), ny);
  const auto length = hn::Sqrt(hn::Add(hn::Add(hn::Mul(nx, nx), hn::Mul(ny, ny)), hn::Set(d, kTiny)));
  const auto per_length = hn::Div(hn::Set(d, 1.F), length);
  nx = hn::Mul(nx, per_length);
  ny = hn::Mul(ny, per_length);

  // How far along that normal the relative velocity must change to be just outside.
  const auto outward = hn::Add(hn::Mul(vx, nx), hn::Mul(vy, ny));
  auto change = hn::IfThenElse(by_circle, hn::Sub(hn::Mul(both, per_horizon), length), hn::Neg(outward));
  change = hn::IfThenElse(overlap, hn::Sub(hn::Mul(hn::Sub(both, length), hn::Set(d, 1 / kPartingSeconds)), outward),
                          change);
  hn::Store(nx, d, &near.normal_x[first]);
  hn::Store(ny, d, &near.normal_y[first]);
  hn::Store(hn::Add(hn::Add(hn::Mul(own_vx, nx), hn::Mul(own_vy, ny)), hn::Mul(own_share, change)), d,
            &near.offsets[first]);
}

template <std::size_t MostLanes>
std::size_t survey_with(const Crowd& crowd, const PointGrid& grid, Row self, float range, float horizon_s,
                        Neighborhood& near) {
  const hn::CappedTag<float, MostLanes> d;
  thread_local Candidates shared;
  Candidates& found = shared;
  found.count = 0;
  found.runs.clear();
  const Box reach = Box::around({crowd.x[self], crowd.y[self]}, range + crowd.radius[self] + crowd.widest + 0.01F);
  grid.for_each_run(reach, [&found](PointGrid::Run run) { found.runs.push_back(run); });
  for (const PointGrid::Run run : found.runs) collect(d, crowd, run, self, range, found);
  if (found.count > kMostAvoided) keep_nearest(found, self);

  near.count = std::min(found.count, kMostAvoided);
  near.rows.fill(static_cast<std::int32_t>(self));  // so that spare lanes gather from somewhere
  std::copy_n(found.rows.begin(), near.count, near.rows.begin());
  std::copy_n(found.gaps.begin(), near.count, near.gaps.begin());
  for (std::size_t first = 0; first < near.count; first += hn::Lanes(d))
    make_planes(d, crowd, self, horizon_s, first, near);
  return found.count;
}

std::size_t survey_widest(const Crowd& crowd, const PointGrid& grid, Row self, float range, float horizon_s,
                          Neighborhood& near) {
  return survey_with<kMostAvoided>(crowd, grid, self, range, horizon_s, near);
}

}  // namespace
}  // namespace drover::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drover {

HWY_EXPORT(survey_widest);

std::size_t survey(const Crowd& crowd, const PointGrid& grid, Row self, float range, float horizon_s, Simd simd,
                   Neighborhood& near) {
  const auto kernel = simd == Simd::kScalar ? HWY_STATIC_DISPATCH(survey_with<1>) : HWY_DYNAMIC_DISPATCH(survey_widest);
  return kernel(crowd, grid, self, range, horizon_s, near);
}

}  // namespace drover
#endif
