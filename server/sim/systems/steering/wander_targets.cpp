// Plain loops, which the compiler vectorises for each instruction set. Each lane is one agent.
#include "server/sim/systems/steering/wander_targets.h"

#include "server/sim/core/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/systems/steering/wander_targets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace drover::HWY_NAMESPACE {
namespace {

HWY_FLATTEN WanderTargets find_targets(const Batch& batch, const WanderCircle circle, float lag_s, std::uint64_t seed,
                                       double time_s) {
  constexpr float kTurnTime = 0.5F;  // seconds to face the point; in time and not ticks, so any tick rate turns alike
  const float share = std::min(lag_s / kTurnTime, 1.F);
  const double drifts = time_s / circle.drift_time_s;
  const std::size_t count = batch.size();
  WanderTargets targets{};
  BatchColumn angle{};
  for (std::size_t i = 0; i < count; ++i)
    angle[i] = kPi * Random(seed, Random::Use::kWander, batch.id[i]).drift(drifts);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 point = Vec2{circle.distance, 0} + direction_of(angle[i]) * circle.radius;
    targets.point_x[i] = point.x;
    targets.point_y[i] = point.y;
  }
  for (std::size_t i = 0; i < count; ++i) angle[i] = angle_of({targets.point_x[i], targets.point_y[i]}) * share;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 way = direction_of(angle[i]);
    targets.way_x[i] = way.x;
    targets.way_y[i] = way.y;
  }
  return targets;
}

}  // namespace
}  // namespace drover::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drover {

HWY_EXPORT(find_targets);

WanderTargets wander_targets(const Batch& batch, const WanderCircle& circle, float lag_s, std::uint64_t seed,
                             double time_s, Simd simd) {
  const auto kernel = simd == Simd::kScalar ? HWY_STATIC_DISPATCH(find_targets) : HWY_DYNAMIC_DISPATCH(find_targets);
  return kernel(batch, circle, lag_s, seed, time_s);
}

}  // namespace drover
#endif
