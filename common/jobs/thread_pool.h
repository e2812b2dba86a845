// The threads behind `parallel_for`.
#pragma once

#include <atomic>
#include <stdexcept>
#include <string>

#include "common/jobs/parallel_for.h"

namespace drover {

/// Thrown out of a `parallel_for` once a stop is asked for, so that even an endless tick cannot hold up a signal.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// `threads` includes the caller's own. `stop` must outlive the result.
ParallelFor make_parallel_for(int threads, const std::atomic<bool>& stop);

/// The cores that this process may use, which in a container is its CPU quota.
int available_cores();

/// Whole cores from cgroup's "QUOTA PERIOD", or 0 if that sets no limit.
int cores_in_quota(const std::string& quota_and_period);

}  // namespace drover
