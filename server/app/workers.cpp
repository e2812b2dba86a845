#include "server/app/workers.h"

#include <sched.h>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <fstream>
#include <memory>
#include <mutex>
#include <sstream>

namespace drover {
namespace {

/// One call of `parallel_for`. A helper that wakes late finds nothing left, and nobody waits for it.
class Round {
 public:
  Round(std::size_t count, const std::function<void(std::size_t)>& job, const std::atomic<bool>& stop)
      : count_(count), job_(job), stop_(stop), unfinished_(count) {}

  void work() {
    for (std::size_t i = next_++; i < count_; i = next_++) {
      try {
        if (!stop_) job_(i);
      } catch (...) {
        const std::scoped_lock lock(mutex_);
        failure_ = std::current_exception();
      }
      if (--unfinished_ == 0) unfinished_.notify_one();
    }
  }

  void finish() {
    for (std::size_t left = unfinished_; left > 0; left = unfinished_) unfinished_.wait(left);
    if (failure_) std::rethrow_exception(failure_);
    if (stop_) throw Interrupted();
  }

 private:
  std::size_t count_;
  const std::function<void(std::size_t)>& job_;
  const std::atomic<bool>& stop_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> unfinished_;
  std::mutex mutex_;
  std::exception_ptr failure_;
};

std::string first_line(const char* file) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return line;
}

}  // namespace

ParallelFor make_parallel_for(int threads, const std::atomic<bool>& stop) {
  const auto helpers = static_cast<std::size_t>(threads - 1);
  const auto pool = std::make_shared<boost::asio::thread_pool>(helpers);
  return [pool, helpers, &stop](std::size_t count, const std::function<void(std::size_t)>& job) {
    const auto round = std::make_shared<Round>(count, job, stop);
    for (std::size_t i = 0; i < helpers && i + 1 < count; ++i) boost::asio::post(*pool, [round] { round->work(); });
    round->work();
    round->finish();
  };
}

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
