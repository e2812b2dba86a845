#include "common/jobs/worker.h"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <utility>

#include "common/jobs/priority.h"

namespace drover {

struct Worker::Pool : boost::asio::thread_pool {
  using thread_pool::thread_pool;
};

Worker::Worker(const char* name, std::size_t threads) : name_(name), pool_(std::make_unique<Pool>(threads)) {}
Worker::~Worker() = default;

void Worker::post(std::function<void()> job) {
  boost::asio::post(pool_->get_executor(), [name = name_, run = std::move(job)] {
    thread_local bool has_role = false;
    if (!std::exchange(has_role, true)) set_thread_role(name, Priority::kBackground);
    run();
  });
}

}  // namespace drover
