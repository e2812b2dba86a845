// The bounded queue from the sockets' thread to replication's.
#pragma once

#include <mutex>
#include <utility>

#include "common/wire/traffic.h"

namespace drover {

class Mailbox {
 public:
  /// Returns `generation()`. Events are never dropped: a connection that has posted too much stops reading instead.
  std::uint64_t post(SocketEvent event) {
    const std::scoped_lock lock(mutex_);
    events_.push_back(std::move(event));
    return generation_;
  }

  std::vector<SocketEvent> take() {
    const std::scoped_lock lock(mutex_);
    ++generation_;
    return std::exchange(events_, {});
  }

  /// The number of calls of `take` so far. While it stays the same, what a connection has posted is still waiting.
  [[nodiscard]] std::uint64_t generation() const {
    const std::scoped_lock lock(mutex_);
    return generation_;
  }

  /// Whether replication is so far behind that no new connection should be let in.
  [[nodiscard]] bool is_full() const {
    const std::scoped_lock lock(mutex_);
    return events_.size() >= kMaxEvents;
  }

 private:
  static constexpr std::size_t kMaxEvents = 200'000;

  mutable std::mutex mutex_;
  std::vector<SocketEvent> events_;
  std::uint64_t generation_ = 0;
};

}  // namespace drover
