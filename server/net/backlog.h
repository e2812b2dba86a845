// How far the sockets' thread is behind with the batches of messages that it has been handed.
#pragma once

#include <deque>
#include <mutex>
#include <utility>

#include "common/wire/protocol.h"

namespace drover {

/// Any thread may call it.
class Backlog {
 public:
  void on_posted(Time now) {
    const std::scoped_lock lock(mutex_);
    posted_.push_back(now);
  }

  /// Batches are finished in the order in which they were posted.
  void on_finished(Time now) {
    const std::scoped_lock lock(mutex_);
    longest_wait_ = std::max(longest_wait_, now - posted_.front());
    posted_.pop_front();
  }

  /// How long the oldest unfinished batch has waited.
  [[nodiscard]] Duration wait(Time now) const {
    const std::scoped_lock lock(mutex_);
    return posted_.empty() ? Duration::zero() : now - posted_.front();
  }

  /// The longest that any batch has waited since the last call.
  Duration take_longest_wait(Time now) {
    const Duration current = wait(now);
    const std::scoped_lock lock(mutex_);
    return std::max(current, std::exchange(longest_wait_, {}));
  }

 private:
  mutable std::mutex mutex_;
  std::deque<Time> posted_;
  Duration longest_wait_{};
};

}  // namespace drover
