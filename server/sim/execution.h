// How a world may use the processor. No choice here changes a result.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace drover {

/// Calls `job` once with each index below `count`, on any threads and in any order, and returns when all are done.
using ParallelFor = std::function<void(std::size_t count, const std::function<void(std::size_t)>& job)>;

enum class Simd : std::uint8_t { kAuto, kScalar };

struct Execution {
  ParallelFor parallel_for;  ///< If empty, everything runs on the caller's thread.
  Simd simd = Simd::kAuto;

  template <typename Job>
  void for_each(std::size_t count, const Job& job) const {
    if (parallel_for) return parallel_for(count, std::cref(job));
    for (std::size_t i = 0; i < count; ++i) job(i);
  }

  /// `for_each`, as a function that is never empty.
  [[nodiscard]] ParallelFor sharing() const {
    return [this](std::size_t count, const std::function<void(std::size_t)>& job) { for_each(count, job); };
  }

  /// Calls `job(begin, end)` with ranges that together cover 0 to `count`.
  template <typename Job>
  void for_each_range(std::size_t count, const Job& job) const {
    constexpr std::size_t kRange = 4096;
    for_each((count + kRange - 1) / kRange, [&](std::size_t i) {
      job(static_cast<std::uint32_t>(i * kRange), static_cast<std::uint32_t>(std::min(count, (i + 1) * kRange)));
    });
  }
};

}  // namespace drover
