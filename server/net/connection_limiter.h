// How many connections are let in. It has no sockets.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <unordered_map>

#include "server/net/counters.h"

namespace drover {

/// When there is no room, the connection that has waited longest without becoming a client gives way. Turning the
/// newcomer away instead would let a few idle sockets shut out every player and probe.
class ConnectionLimiter {
 public:
  struct Limits {
    std::size_t total = 8192;
    std::size_t handshakes = 1024;
    std::size_t per_address = 0;  ///< 0 is no limit.
  };

  /// One connection's place, which must not outlive the gate.
  class Pass {
   public:
    Pass(ConnectionLimiter& limiter, std::string address);
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass();

    /// Counts it as the newest unfinished handshake. `evict` must close it, and not at once destroy the pass.
    void begin_handshake(std::function<void()> evict);
    void end_handshake();
    /// Whether its address is past the limit, so that it was let in only to be told so.
    [[nodiscard]] bool is_one_too_many() const { return one_too_many_; }

   private:
    friend ConnectionLimiter;

    ConnectionLimiter& limiter_;
    std::string address_;
    bool one_too_many_;
    std::function<void()> evict_;  ///< Set while it is among the gate's handshakes.
    std::list<Pass*>::iterator place_;
  };

  ConnectionLimiter(const Limits& limits, NetCounters& counters) : limits_(limits), counters_(counters) {}

  /// Null if the connection should be closed unanswered.
  std::unique_ptr<Pass> admit(const std::string& address);

 private:
  bool evict_oldest();

  Limits limits_;
  NetCounters& counters_;
  std::size_t total_ = 0;
  std::unordered_map<std::string, std::size_t> by_address_;
  std::list<Pass*> handshakes_;  ///< Oldest first.
};

}  // namespace drover
