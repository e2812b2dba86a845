// A client's WebSocket and UDP socket. Asio and Beast stay behind this header.
#pragma once

#include <functional>
#include <memory>

#include "client/sdk/endpoint.h"

namespace boost::asio {
class io_context;
}

namespace drover {

/// Runs the sockets of any number of clients, on the thread that calls it. It must outlive them.
class Network {
 public:
  Network();
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  /// Handles what is ready, and then what comes until `deadline`.
  void run_until(Time deadline);
  /// Lets sockets that are closing finish, for at most `patience`.
  void drain(Duration patience);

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
    std::function<void(std::string)> datagram;
    std::function<void(const std::string& why)> closed;
  };

  /// Starts to connect.
  Sockets(Network& network, const Endpoint& server, Handlers handlers);
  Sockets(const Sockets&) = delete;
  Sockets& operator=(const Sockets&) = delete;
  /// What has been sent still goes out, and the WebSocket is then closed politely.
  ~Sockets();

  void send(std::string bytes);
  /// To the WebSocket's host; port 0 means its port as well. If that cannot be done, the datagram is lost.
  void send_datagram(std::string_view bytes, std::uint16_t port);

 private:
  class Impl;
  std::shared_ptr<Impl> impl_;
};

}  // namespace drover
