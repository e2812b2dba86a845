// The threads behind `parallel_for`.
#pragma once

#include <atomic>
#include <stdexcept>

#include "common/jobs/parallel_for.h"

namespace drover {

/// Thrown out of a `parallel_for` once a stop is asked for, so that even an endless tick cannot hold up a signal.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// `threads` includes the caller's own. `stop` must outlive the result. If a job throws, the other jobs still run, and
/// the caller then gets the exception.
ParallelFor make_parallel_for(int threads, const std::atomic<bool>& stop);

}  // namespace drover
