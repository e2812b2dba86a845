// The bounded queue from the sockets' thread to the tick's.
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
    inbound_.events.push_back(std::move(event));
    return generation_;
  }

  /// Drops the datagram if too many are waiting.
  void post(Datagram datagram) {
    const std::scoped_lock lock(mutex_);
    if (inbound_.datagrams.size() < kMaxDatagrams) inbound_.datagrams.push_back(std::move(datagram));
  }

  Inbound take() {
    const std::scoped_lock lock(mutex_);
    ++generation_;
    return std::exchange(inbound_, {});
  }

  /// The number of calls of `take` so far. While it stays the same, what a connection has posted is still waiting.
  [[nodiscard]] std::uint64_t generation() const {
    const std::scoped_lock lock(mutex_);
    return generation_;
  }

  /// Whether the tick is so far behind that no new connection should be let in.
  [[nodiscard]] bool is_full() const {
    const std::scoped_lock lock(mutex_);
    return inbound_.events.size() >= kMaxEvents;
  }

 private:
  static constexpr std::size_t kMaxDatagrams = 16'384;
  static constexpr std::size_t kMaxEvents = 200'000;

  mutable std::mutex mutex_;
  Inbound inbound_;
  std::uint64_t generation_ = 0;
};

}  // namespace drover
