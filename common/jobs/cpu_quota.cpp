#include "common/jobs/cpu_quota.h"

#include <sched.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace drover {
namespace {

std::string text_of(const std::filesystem::path& file) {
  return (std::ostringstream() << std::ifstream(file).rdbuf()).str();
}

/// 0 is no limit.
int tighter(int a, int b) { return a > 0 && b > 0 ? std::min(a, b) : std::max(a, b); }

}  // namespace

int cores_in_quota(const std::string& quota_and_period) {
  double quota = 0;
  double period = 0;
  std::istringstream(quota_and_period) >> quota >> period;
  // Rounding up would get the whole process throttled in mid-tick.
  return quota > 0 && period > 0 ? std::max(static_cast<int>(quota / period), 1) : 0;
}

// Each line is ID:CONTROLLERS:PATH, with no controllers for version 2. A container may have its own cgroup mounted as
// the root, and still see the host's path for it. The walk up ends at the root, so it finds that quota too.
int cores_in_cgroups(const std::string& membership, const std::filesystem::path& mount) {
  int cores = 0;
  std::istringstream lines("0::/\n0:cpu:/\n" + membership);
  for (std::string id, controllers, path;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
    const bool is_version_1 = ("," + controllers + ",").find(",cpu,") != std::string::npos;
    if (!is_version_1 && !controllers.empty()) continue;
    for (std::filesystem::path group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      const std::filesystem::path folder = is_version_1 ? mount / "cpu" / group : mount / group;
      const std::string quota = is_version_1
                                    ? text_of(folder / "cpu.cfs_quota_us") + " " + text_of(folder / "cpu.cfs_period_us")
                                    : text_of(folder / "cpu.max");
      cores = tighter(cores, cores_in_quota(quota));
      if (group.empty()) break;
    }
  }
  return cores;
}

int available_cores() {
  cpu_set_t allowed{};
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  return tighter(cores, cores_in_cgroups(text_of("/proc/self/cgroup"), "/sys/fs/cgroup"));
}

}  // namespace drover
