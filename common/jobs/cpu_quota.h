// How many cores this process may use.
#pragma once

#include <string>

namespace drover {

/// The cores in the process's affinity mask, or fewer if a container's CPU quota allows fewer.
int available_cores();

/// Whole cores from cgroup's "QUOTA PERIOD", or 0 if that sets no limit.
int cores_in_quota(const std::string& quota_and_period);

}  // namespace drover
