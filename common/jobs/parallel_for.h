// The one way in which work is shared among threads. Whoever owns the threads hands it in.
#pragma once

#include <cstddef>
#include <functional>

namespace drover {

/// Calls `job` once with each index below `count`, on any threads and in any order, and returns when all are done.
using ParallelFor = std::function<void(std::size_t count, const std::function<void(std::size_t)>& job)>;

/// Runs the jobs through `parallel_for`, or on the caller's thread if `parallel_for` is empty.
template <typename Job>
void for_each_index(const ParallelFor& parallel_for, std::size_t count, const Job& job) {
  if (parallel_for) return parallel_for(count, std::cref(job));
  for (std::size_t i = 0; i < count; ++i) job(i);
}

}  // namespace drover
