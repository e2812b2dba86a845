#include "common/jobs/thread_pool.h"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace drover {
namespace {

/// One call of `parallel_for`.
///
/// The indices are cut into one contiguous share for each thread. A thread starts on its own share, which is the same
/// in every batch so that its agents stay in its cache, and then steals from the other shares. The caller is thread 0.
///
/// - Each index is run exactly once, because it is claimed by an atomic increment.
/// - The caller waits for jobs, and never for helpers. A helper that wakes late finds every index claimed. It keeps the
///   batch alive through a shared pointer, and never touches `job_`, which may be gone by then.
class Batch {
 public:
  Batch(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& job,
        const std::atomic<bool>& stop)
      : shares_(threads), job_(job), stop_(stop), unfinished_(count) {
    for (std::size_t i = 0; i < threads; ++i) {
      shares_[i].next = count * i / threads;
      shares_[i].end = count * (i + 1) / threads;
    }
  }

  void work(std::size_t thread) {
    std::size_t done = 0;
    for (std::size_t offset = 0; offset < shares_.size(); ++offset) {
      Share& share = shares_[(thread + offset) % shares_.size()];
      for (std::size_t i = share.next++; i < share.end; i = share.next++) {
        run(i);
        ++done;
      }
    }
    if (done == 0) return;
    const std::size_t left = unfinished_.fetch_sub(done) - done;
    if (left == 0) unfinished_.notify_one();
  }

  void wait() {
    // Spin first: the last job is nearly done, and a thread that sleeps wakes late, perhaps on the helper's own core.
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

}  // namespace

ParallelFor make_parallel_for(int threads, const std::atomic<bool>& stop) {
  const auto helpers = static_cast<std::size_t>(threads - 1);
  const auto pool = std::make_shared<boost::asio::thread_pool>(helpers);
  const auto helpers_numbered = std::make_shared<std::atomic<std::size_t>>(0);
  return [pool, helpers, helpers_numbered, &stop](std::size_t count, const std::function<void(std::size_t)>& job) {
    const auto batch = std::make_shared<Batch>(count, helpers + 1, job, stop);
    for (std::size_t i = 0; i < helpers && i + 1 < count; ++i) {
      boost::asio::post(*pool, [batch, helpers_numbered] {
        thread_local std::size_t thread = 0;
        if (thread == 0) thread = ++*helpers_numbered;
        batch->work(thread);
      });
    }
    batch->work(0);
    batch->wait();
  };
}

}  // namespace drover
