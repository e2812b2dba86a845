#include "common/jobs/thread_pool.h"

#include <sched.h>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <fstream>
#include <memory>
#include <mutex>
#include <sstream>
#include <thread>
#include <vector>

namespace drover {
namespace {

/// One call of `parallel_for`. Each thread starts on a share of its own, the same in each round so that its agents stay
/// in its cache, and then helps with the others'. A helper that wakes late finds nothing left, and nobody waits for it.
class Round {
 public:
  Round(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& job,
        const std::atomic<bool>& stop)
      : shares_(threads), job_(job), stop_(stop), unfinished_(count) {
    for (std::size_t i = 0; i < threads; ++i) {
      shares_[i].next = count * i / threads;
      shares_[i].end = count * (i + 1) / threads;
    }
  }

  void work(std::size_t thread) {
    std::size_t done = 0;
    for (std::size_t turn = 0; turn < shares_.size(); ++turn) {
      Share& share = shares_[(thread + turn) % shares_.size()];
      for (std::size_t i = share.next++; i < share.end; i = share.next++, ++done) run(i);
    }
    if (done > 0 && unfinished_.fetch_sub(done) == done) unfinished_.notify_one();
  }

  void finish() {
    // The last job is nearly done, and to sleep would be to wake late, perhaps on the helper's own core.
    const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
    while (unfinished_ > 0 && std::chrono::steady_clock::now() < until) std::this_thread::yield();
    for (std::size_t left = unfinished_; left > 0; left = unfinished_) unfinished_.wait(left);
    if (failure_) std::rethrow_exception(failure_);
    if (stop_) throw Interrupted();
  }

 private:
  struct alignas(64) Share {
    std::atomic<std::size_t> next;
    std::size_t end = 0;
  };

  void run(std::size_t index) {
    try {
      if (!stop_) job_(index);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
    }
  }

  std::vector<Share> shares_;
  const std::function<void(std::size_t)>& job_;
  const std::atomic<bool>& stop_;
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
  const auto enlisted = std::make_shared<std::atomic<std::size_t>>(0);
  return [pool, helpers, enlisted, &stop](std::size_t count, const std::function<void(std::size_t)>& job) {
    const auto round = std::make_shared<Round>(count, helpers + 1, job, stop);
    for (std::size_t i = 0; i < helpers && i + 1 < count; ++i) {
      boost::asio::post(*pool, [round, enlisted] {
        thread_local std::size_t place = 0;
        if (place == 0) place = ++*enlisted;
        round->work(place);
      });
    }
    round->work(0);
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
