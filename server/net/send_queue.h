// What waits to be written to one WebSocket. Only the newest snapshot matters, so a slow client skips the others.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <string>

#include "common/wire/traffic.h"

namespace drover {

class SendQueue {
 public:
  /// Messages that must arrive may pile up to this many bytes, behind the one that is being written.
  static constexpr std::size_t kMaxReliableBytes = std::size_t{1} << 20U;

  /// `total` counts the bytes in all of a server's queues, and `cap` limits it.
  SendQueue(std::size_t& total, std::size_t cap) : total_(total), cap_(cap) {}
  SendQueue(const SendQueue&) = delete;
  SendQueue& operator=(const SendQueue&) = delete;
  ~SendQueue() {
    while (!empty()) pop();
  }

  /// Returns false if the message must arrive and there is no room for it. A snapshot with no room is dropped, and the
  /// message that closes the connection always has room.
  [[nodiscard]] bool push(SocketMessage message) {
    using enum SocketMessage::Delivery;
    if (message.delivery == kSnapshot || message.delivery == kLast) drop_waiting(&SocketMessage::is_snapshot);
    if (message.delivery == kLatest) drop_waiting([](const SocketMessage& old) { return old.delivery == kLatest; });
    // A snapshot that has to wait may use only half of the cap, so slow clients cannot crowd out those that keep up.
    const std::size_t room = message.delivery == kSnapshot && !empty() ? cap_ / 2 : cap_;
    if (message.is_snapshot() && total_ > room) return true;
    if (message.delivery == kReliable && waiting_reliable_ > (total_ > cap_ ? max_reliable_ / 64 : max_reliable_))
      return false;

    if (!empty() && !message.is_snapshot()) waiting_reliable_ += cost_of(message);
    total_ += cost_of(message);
    items_.push_back(std::move(message));
    return true;
  }

  /// For an admin, who may ask for a whole scenario or crowd.
  void allow_large_replies() { max_reliable_ = 64 * kMaxReliableBytes; }

  [[nodiscard]] bool empty() const { return items_.empty(); }
  /// The message being written. It stays where it is until `pop`.
  [[nodiscard]] const SocketMessage& front() const { return items_.front(); }

  void pop() {
    total_ -= cost_of(items_.front());
    items_.pop_front();
    if (!empty() && !front().is_snapshot()) waiting_reliable_ -= cost_of(front());
  }

 private:
  static std::size_t cost_of(const SocketMessage& message) {
    return (message.large ? message.large->unshared_bytes() : message.bytes.size()) + sizeof message;
  }

  template <typename Test>
  void drop_waiting(const Test& test) {
    if (empty()) return;
    const auto is_dropped = [&](const SocketMessage& message) { return std::invoke(test, message); };
    const auto waiting = items_.begin() + 1;
    for (auto message = waiting; message != items_.end(); ++message) {
      if (!is_dropped(*message)) continue;
      total_ -= cost_of(*message);
      if (!message->is_snapshot()) waiting_reliable_ -= cost_of(*message);
    }
    items_.erase(std::remove_if(waiting, items_.end(), is_dropped), items_.end());
  }

  std::size_t& total_;
  std::size_t cap_;
  std::size_t max_reliable_ = kMaxReliableBytes;
  std::size_t waiting_reliable_ = 0;
  std::deque<SocketMessage> items_;
};

}  // namespace drover
