// One TCP connection: HTTP requests, and perhaps then a WebSocket. Beast stays behind this header.
#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <unordered_map>

#include "server/net/mailbox.h"
#include "server/net/server.h"

namespace drover {

class WebSocket {
 public:
  WebSocket() = default;
  WebSocket(const WebSocket&) = delete;
  WebSocket& operator=(const WebSocket&) = delete;
  virtual ~WebSocket() = default;

  virtual void send(SocketMessage message) = 0;
};

/// What all connections share. Apart from the mailbox, only the sockets' thread touches it.
struct Switchboard {
  NetSettings settings;
  HttpHandler handler;
  Mailbox mailbox;
  std::unordered_map<ConnectionId, WebSocket*> websockets;  ///< Each enters and removes itself.
  ConnectionId last_id = 0;
  std::size_t connections = 0;
  std::size_t queued_bytes = 0;
};

/// Serves the socket until it closes. The switchboard must outlive the socket's `io_context`.
void serve_connection(boost::asio::ip::tcp::socket socket, Switchboard& board);

/// `HOST:PORT`, with an IPv6 host in brackets.
std::string to_text(const boost::asio::ip::tcp::endpoint& endpoint);

}  // namespace drover
