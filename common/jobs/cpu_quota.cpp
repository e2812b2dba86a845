#include "common/jobs/cpu_quota.h"

#include <sched.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace drover {
namespace {

std::string first_line(const char* file) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return line;
}

}  // namespace

int cores_in_quota(const std::string& quota_and_period) {
  double quota = 0;
  double period = 0;
  std::istringstream(quota_and_period) >> quota >> period;
  // Rounding up would get the whole process throttled in mid-tick.
  return quota > 0 && period > 0 ? std::max(static_cast<int>(quota / period), 1) : 0;
}

int available_cores() {
  cpu_set_t allowed{};
  int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  for (const std::string& quota :
       {first_line("/sys/fs/cgroup/cpu.max"),
        first_line("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") + " " + first_line("/sys/fs/cgroup/cpu/cpu.cfs_period_us")}) {
    if (const int limit = cores_in_quota(quota); limit > 0) cores = std::min(cores, limit);
  }
  return cores;
}

}  // namespace drover
