// Compiles the arithmetic stages of avoidance once for each instruction set.
#include "server/sim/systems/avoidance/choose_way.h"
#include "server/sim/systems/avoidance/give_way.h"
#include "server/sim/systems/avoidance/keep_gap.h"
#include "server/sim/systems/avoidance/orca.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/systems/avoidance/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace drover::HWY_NAMESPACE {
namespace {

template <void (*Stage)(AvoidanceBatch&)>
HWY_FLATTEN void compiled(AvoidanceBatch& batch) {
  Stage(batch);
}

AvoidanceKernels kernels() {
  return {compiled<build_orca_planes>, compiled<choose_way>, compiled<keep_gap>, compiled<give_way>,
          compiled<solve_velocity>};
}

}  // namespace
}  // namespace drover::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drover {

HWY_EXPORT(kernels);

AvoidanceKernels avoidance_kernels(Simd simd) {
  return simd == Simd::kScalar ? HWY_STATIC_DISPATCH(kernels)() : HWY_DYNAMIC_DISPATCH(kernels)();
}

}  // namespace drover
#endif
