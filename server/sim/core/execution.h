// How a world may use the processor. No choice here changes a result.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "common/jobs/parallel_for.h"

namespace drover {

enum class Simd : std::uint8_t { kAuto, kScalar };

struct Execution {
  ParallelFor parallel_for;  ///< If empty, everything runs on the caller's thread.
  Simd simd = Simd::kAuto;

  template <typename Job>
  void for_each(std::size_t count, const Job& job) const {
    for_each_index(parallel_for, count, job);
  }

  static constexpr std::size_t kRange = 4096;

  static std::size_t ranges_in(std::size_t count) { return (count + kRange - 1) / kRange; }

  /// Calls `job(begin, end)` with ranges that together cover 0 to `count`. Each begins at a multiple of `kRange`.
  template <typename Job>
  void for_each_range(std::size_t count, const Job& job) const {
    for_each(ranges_in(count), [&](std::size_t i) {
      job(static_cast<std::uint32_t>(i * kRange), static_cast<std::uint32_t>(std::min(count, (i + 1) * kRange)));
    });
  }
};

}  // namespace drover
