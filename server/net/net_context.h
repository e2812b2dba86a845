// What all connections share. A connection starts as HTTP, and may then become a WebSocket.
#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <unordered_map>

#include "common/jobs/worker.h"
#include "server/net/mailbox.h"
#include "server/net/server.h"

namespace drover {

/// How long a connection that is closing may take to finish.
inline constexpr Duration kCloseTimeout = std::chrono::seconds(2);

/// A connection that can be sent something. The interface keeps Beast out of this header.
template <typename Message>
class Recipient {
 public:
  Recipient() = default;
  Recipient(const Recipient&) = delete;
  Recipient& operator=(const Recipient&) = delete;
  virtual ~Recipient() = default;

  virtual void send(Message message) = 0;
};

/// Apart from the mailbox and the counters, only the sockets' thread touches it. It must outlive the `io_context`.
struct NetContext {
  NetSettings settings;
  HttpHandler& handler;
  NetCounters& counters;
  Worker& worker;  ///< Parses and encodes large messages.
  ConnectionLimiter limiter{settings.connections, counters};
  Mailbox mailbox;
  // Connections add themselves to these tables, and remove themselves.
  std::unordered_map<ConnectionId, Recipient<SocketMessage>*> websockets;
  std::unordered_map<ConnectionId, Recipient<HttpResponse>*> unanswered;
  ConnectionId last_id = 0;
  std::size_t queued_bytes = 0;
};

/// Serves the socket until it closes.
void serve_http(boost::asio::ip::tcp::socket socket, const boost::asio::ip::tcp::endpoint& peer,
                std::unique_ptr<ConnectionLimiter::Permit> permit, NetContext& context);

}  // namespace drover
