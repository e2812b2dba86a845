// Threads of low priority, for work that would hold up a tick or a socket.
#pragma once

#include <functional>
#include <memory>

namespace drover {

class Worker {
 public:
  /// With one thread, jobs run in the order in which they were posted.
  explicit Worker(const char* name, std::size_t threads = 1);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  /// Waits for the jobs that are running, and drops the others.
  ~Worker();

  /// Any thread may post. The job must not throw. It is destroyed on the worker's thread.
  void post(std::function<void()> job);

  /// Gives up a share in something that may take long to destroy.
  void dispose(std::shared_ptr<const void> garbage) {
    post([held = std::move(garbage)] {});
  }

 private:
  struct Pool;

  const char* name_;
  std::unique_ptr<Pool> pool_;
};

}  // namespace drover
