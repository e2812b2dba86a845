// How many cores this process may use.
#pragma once

#include <filesystem>
#include <string>

namespace drover {

/// The cores in the process's affinity mask, or fewer if a CPU quota allows fewer.
int available_cores();

/// Whole cores under the tightest quota of the process's cgroup and of those above it, or 0 if none sets a limit.
/// `membership` is the text of /proc/self/cgroup, and `mount` is /sys/fs/cgroup.
int cores_in_cgroups(const std::string& membership, const std::filesystem::path& mount);

/// Whole cores from cgroup's "QUOTA PERIOD", or 0 if that sets no limit.
int cores_in_quota(const std::string& quota_and_period);

}  // namespace drover
