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

  /// Counts one connection against the limits for as long as it exists. It must not outlive the limiter.
  class Permit {
   public:
    Permit(ConnectionLimiter& limiter, std::string address);
    Permit(const Permit&) = delete;
    Permit& operator=(const Permit&) = delete;
    ~Permit();

    /// Counts the connection as the newest unfinished handshake. `evict` must close the connection, but must not
    /// destroy the permit before it returns.
    void begin_handshake(std::function<void()> evict);
    /// The same for a connection that is kept alive between requests. It also gives way to one from its own address.
    void begin_idling(std::function<void()> evict);
    void end_handshake();
    /// Counts the connection against another address from now on, or with an empty one, against none.
    void set_address(std::string address);
    /// Whether the connection's address is past its limit. Such a connection is let in only to be sent the error.
    [[nodiscard]] bool is_over_address_limit() const { return over_address_limit_; }

   private:
    friend ConnectionLimiter;

    void forget_address();

    ConnectionLimiter& limiter_;
    std::string address_;
    bool over_address_limit_ = false;
    bool is_idle_ = false;
    std::function<void()> evict_;  ///< Set while the permit is in the limiter's `handshakes_`.
    std::list<Permit*>::iterator position_;
  };

  ConnectionLimiter(const Limits& limits, NetCounters& counters) : limits_(limits), counters_(counters) {}

  /// Null if the connection should be closed unanswered. An empty address has no limit of its own.
  std::unique_ptr<Permit> admit(const std::string& address);

 private:
  void evict_oldest();
  static void evict(Permit& permit);
  /// Whether the address is at its limit, even after one of its idle connections has been closed.
  bool is_full(const std::string& address);

  Limits limits_;
  NetCounters& counters_;
  std::size_t total_ = 0;
  std::unordered_map<std::string, std::size_t> by_address_;
  std::list<Permit*> handshakes_;  ///< Oldest first.
};

}  // namespace drover
