// A client's WebSocket and UDP socket. Asio and Beast stay behind this header.
#pragma once

#include <functional>
#include <memory>

#include "client/sdk/endpoint.h"

namespace boost::asio {
class io_context;
}

namespace drover {

/// Runs the sockets of any number of clients, on the calling thread. A Network must outlive its sockets.
class Network {
 public:
  Network();
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  /// Handles the events that are ready, and then any that arrive before `deadline`.
  void run_until(Time deadline);
  /// Lets closing sockets finish, for at most `timeout`.
  void drain(Duration timeout);

  [[nodiscard]] boost::asio::io_context& context() { return *context_; }

 private:
  std::unique_ptr<boost::asio::io_context> context_;
};

class Sockets {
 public:
  /// Called from `Network::run_until`, and never after `closed` or once the sockets are destroyed.
  struct Handlers {
    std::function<void()> opened;
    std::function<void(std::string)> message;
    std::function<void(std::string_view)> datagram;
    std::function<void(const std::string& why)> closed;
  };

  /// Starts to connect.
  Sockets(Network& network, const Endpoint& server, Handlers handlers);
  Sockets(const Sockets&) = delete;
  Sockets& operator=(const Sockets&) = delete;
  /// Messages already passed to `send` still go out, and the WebSocket is then closed with a handshake.
  ~Sockets();

  void send(std::string bytes);
  /// Sends to `port` on the WebSocket's host, or with port 0, to the WebSocket's own port. Failures are ignored.
  void send_datagram(std::string_view bytes, std::uint16_t port);

 private:
  class Impl;
  std::shared_ptr<Impl> impl_;
};

}  // namespace drover
