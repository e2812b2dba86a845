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

/// Agents that share one vector, and the box round them.
struct Group {
  std::size_t count = 0;
  Box bounds;
};

/// Takes a whole vector of agents if they are close together. Otherwise it adds agents while each widens the group's
/// view by less than a group of its own would cost. `overhead` is a group's fixed cost, as an area.
HWY_INLINE Group next_group(const Batch& batch, std::size_t first, std::size_t lanes, float reach, float overhead) {
  const auto view = [reach](const Box& box) { return (box.size().x + 2 * reach) * (box.size().y + 2 * reach); };
  const float alone = square(2 * reach) + overhead;
  const std::size_t most = std::min(lanes, batch.size() - first);
  Group group{most, bounds_in_lanes(&batch.x[first], &batch.y[first], most)};
  if (view(group.bounds) <= alone * static_cast<float>(most)) return group;

  group = {1, Box::around(batch.position(first), 0)};
  for (; group.count < most; ++group.count) {
    const Box wider = group.bounds.including(batch.position(first + group.count));
    if (view(wider) - view(group.bounds) > 2 * alone) break;
    group.bounds = wider;
  }
  return group;
}

/// Appends the rows of `run` that are within `reach` of the box. `out` has room for a vector more. Here each lane is
/// one candidate. One that is left out would have added nothing to any sum.
template <typename Lanes>
HWY_INLINE Row* keep_candidates(Lanes d, const Kinematics& now, AgentGrid::Run run, const Box& box, float reach,
                                Row* out) {
  const hn::RebindToSigned<Lanes> whole;
  const hn::RebindToUnsigned<Lanes> stored;
  const auto lanes = static_cast<Row>(hn::Lanes(d));
  Row first = run.begin;
  for (; first < run.end && first + lanes <= now.x.size(); first += lanes) {
    const auto x = hn::LoadU(d, &now.x[first]);
    const auto y = hn::LoadU(d, &now.y[first]);
    const auto dx = hn::Sub(x, hn::Min(hn::Max(x, hn::Set(d, box.min.x)), hn::Set(d, box.max.x)));
    const auto dy = hn::Sub(y, hn::Min(hn::Max(y, hn::Set(d, box.min.y)), hn::Set(d, box.max.y)));
    const auto close = hn::Le(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), hn::Set(d, square(reach)));
    const auto rows = hn::Add(hn::Iota(whole, 0), hn::Set(whole, static_cast<std::int32_t>(first)));
    const auto kept =
        hn::And(hn::RebindMask(whole, close), hn::Lt(rows, hn::Set(whole, static_cast<std::int32_t>(run.end))));
    hn::StoreU(hn::BitCast(stored, hn::Compress(rows, kept)), stored, out);
    out += hn::CountTrue(whole, kept);
  }
  for (; first < run.end; ++first) *out++ = first;  // the last few rows of the world, where a vector would overrun
  return out;
}

/// `1 / distance^3`, to two parts in 100,000: a guess from the bits of the float, and two steps of Newton's method. The
/// processor's square root and division take five times as long, and its own estimate differs between makers.
template <typename Lanes, typename Vector>
HWY_INLINE Vector inverse_cube(Lanes d, Vector squared) {
  const hn::RebindToUnsigned<Lanes> bits;
  const Vector half = hn::Mul(squared, hn::Set(d, 0.5F));
  Vector inverse = hn::BitCast(d, hn::Sub(hn::Set(bits, 0x5f375a86U), hn::ShiftRight<1>(hn::BitCast(bits, squared))));
  for (int step = 0; step < 2; ++step)
    inverse = hn::Mul(inverse, hn::Sub(hn::Set(d, 1.5F), hn::Mul(hn::Mul(half, inverse), inverse)));
  return hn::Mul(hn::Mul(inverse, inverse), inverse);
}

template <unsigned Wanted, bool AllRound, typename Lanes>
HWY_INLINE void sum_group(Lanes d, const Agents& agents, std::span<const Row> candidates, const Batch& batch,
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
  for (const Row other : candidates) {
    const KindId kind = agents.tags[other].kind;
    const auto dx = hn::Sub(hn::Set(d, now.x[other]), x);
    const auto dy = hn::Sub(hn::Set(d, now.y[other]), y);
    const auto squared = hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy));
    const auto ahead = hn::Add(hn::Mul(dx, hx), hn::Mul(dy, hy));
    // Bearings are compared as signed squares, so that they need no square root.
    const auto bearing = hn::Mul(ahead, hn::Abs(ahead));
    const auto apart = hn::Gt(squared, hn::Set(d, square(kSamePoint)));
    const auto is_near = [&](NeighborSum sum) HWY_ATTR { return hn::Le(squared, hn::Set(d, query.reach(sum, kind))); };
    const auto is_seen = [&](NeighborSum sum) HWY_ATTR {
      const auto near = hn::And(is_near(sum), apart);
      return AllRound ? near : hn::And(near, hn::Ge(bearing, hn::Mul(squared, hn::Set(d, query.min_bearing(sum)))));
    };
    if constexpr (kAway) {
      const auto push = hn::IfThenElseZero(is_seen(NeighborSum::kAway), inverse_cube(d, squared));
      away_x = hn::Sub(away_x, hn::Mul(dx, push));
      away_y = hn::Sub(away_y, hn::Mul(dy, push));
      coincident = hn::Add(coincident, hn::IfThenElseZero(hn::AndNot(apart, is_near(NeighborSum::kAway)), one));
    }
    if constexpr (kFlow) {
      const auto seen = is_seen(NeighborSum::kFlow);
      flow_x = hn::Add(flow_x, hn::IfThenElseZero(seen, hn::Set(d, now.vx[other])));
      flow_y = hn::Add(flow_y, hn::IfThenElseZero(seen, hn::Set(d, now.vy[other])));
      flow_count = hn::Add(flow_count, hn::IfThenElseZero(seen, one));
    }
    if constexpr (kCenter) {
      const auto seen = is_seen(NeighborSum::kCenter);
      center_x = hn::Add(center_x, hn::IfThenElseZero(seen, dx));
      center_y = hn::Add(center_y, hn::IfThenElseZero(seen, dy));
      center_vx = hn::Add(center_vx, hn::IfThenElseZero(seen, hn::Set(d, now.vx[other])));
      center_vy = hn::Add(center_vy, hn::IfThenElseZero(seen, hn::Set(d, now.vy[other])));
      center_count = hn::Add(center_count, hn::IfThenElseZero(seen, one));
    }
  }

  // Lanes past the group's end hold nonsense, which the next group overwrites.
  if constexpr (kAway) {
    hn::StoreU(away_x, d, &sums.away_x[first]);
    hn::StoreU(away_y, d, &sums.away_y[first]);
    hn::StoreU(coincident, d, &sums.coincident[first]);
  }
  if constexpr (kFlow) {
    hn::StoreU(flow_x, d, &sums.flow_x[first]);
    hn::StoreU(flow_y, d, &sums.flow_y[first]);
    hn::StoreU(flow_count, d, &sums.flow_count[first]);
  }
  if constexpr (kCenter) {
    hn::StoreU(center_x, d, &sums.center_x[first]);
    hn::StoreU(center_y, d, &sums.center_y[first]);
    hn::StoreU(center_vx, d, &sums.center_vx[first]);
    hn::StoreU(center_vy, d, &sums.center_vy[first]);
    hn::StoreU(center_count, d, &sums.center_count[first]);
  }
}

/// Picks the loop that has only the wanted sums compiled in.
template <std::size_t MaxLanes, unsigned Wanted = 1>
HWY_FLATTEN void sum_batch(const Agents& agents, const AgentGrid& grid, const Batch& batch, const NeighborQuery& query,
                           NeighborSums& sums) {
  if constexpr (Wanted + 1 < 1U << NeighborQuery::kSums) {
    if (query.wanted() != Wanted) return sum_batch<MaxLanes, Wanted + 1>(agents, grid, batch, query, sums);
  }
  const hn::CappedTag<float, MaxLanes> d;
  const float reach = query.radius() * 1.001F + kSamePoint;  // past any rounding in the distance test
  const float overhead = square(grid.strip_height()) / 4;
  thread_local std::vector<Row> room;
  if (room.size() < agents.size() + kMaxLanes) room.resize(agents.size() + kMaxLanes);
  Row* const candidates = room.data();
  for (std::size_t first = 0; first < batch.size();) {
    const Group group = next_group(batch, first, hn::Lanes(d), reach, overhead);
    Row* end = candidates;
    grid.for_each_run(group.bounds.grown(reach), [&](AgentGrid::Run run) HWY_ATTR {
      end = keep_candidates(d, agents.now, run, group.bounds, reach, end);
    });
    if (query.is_all_round()) {
      sum_group<Wanted, true>(d, agents, {candidates, end}, batch, first, query, sums);
    } else {
      sum_group<Wanted, false>(d, agents, {candidates, end}, batch, first, query, sums);
    }
    first += group.count;
  }
}

void sum_widest(const Agents& agents, const AgentGrid& grid, const Batch& batch, const NeighborQuery& query,
                NeighborSums& sums) {
  sum_batch<kMaxLanes>(agents, grid, batch, query, sums);
}

}  // namespace
}  // namespace drover::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drover {

HWY_EXPORT(sum_widest);

void sum_neighbors(const Agents& agents, const AgentGrid& grid, const Batch& batch, const NeighborQuery& query,
                   Simd simd, NeighborSums& sums) {
  const auto sum = simd == Simd::kScalar ? HWY_STATIC_DISPATCH(sum_batch<1>) : HWY_DYNAMIC_DISPATCH(sum_widest);
  sum(agents, grid, batch, query, sums);
}

}  // namespace drover
#endif
