// A client's WebSocket and UDP socket. Asio and Beast stay behind this header.
#pragma once

#include <functional>
#include <memory>

#include "client/sdk/endpoint.h"
#include "common/wire/protocol.h"

namespace boost::asio {
class io_context;
}

namespace drover {

class Sockets {
 public:
  /// Called while the network runs, and never after `closed` or once the sockets are destroyed.
  struct Handlers {
    std::function<void()> opened;
    std::function<void(std::string)> message;
    std::function<void(std::string_view)> datagram;
    std::function<void(const std::string& why)> closed;
  };

  Sockets() = default;
  Sockets(const Sockets&) = delete;
  Sockets& operator=(const Sockets&) = delete;
  /// Messages already passed to `send` still go out, and the WebSocket is then closed with a handshake.
  virtual ~Sockets() = default;

  virtual void send(std::string bytes) = 0;
  /// Sends to `port` on the WebSocket's host, or with port 0, to the WebSocket's own port. Failures are ignored.
  virtual void send_datagram(std::string_view bytes, std::uint16_t port) = 0;
};

/// Where clients get their sockets and their clock. Tests have one in virtual time. It must outlive its sockets.
class Connector {
 public:
  Connector() = default;
  Connector(const Connector&) = delete;
  Connector& operator=(const Connector&) = delete;
  virtual ~Connector() = default;

  /// Starts to connect.
  virtual std::unique_ptr<Sockets> connect(const Endpoint& server, Sockets::Handlers handlers) = 0;
  [[nodiscard]] virtual Time now() const = 0;
};

/// Runs the real sockets of any number of clients, on the calling thread.
class Network final : public Connector {
 public:
  Network();
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network() override;

  std::unique_ptr<Sockets> connect(const Endpoint& server, Sockets::Handlers handlers) override;
  [[nodiscard]] Time now() const override { return Clock::now(); }

  /// Handles the events that are ready, and then any that arrive before `deadline`.
  void run_until(Time deadline);
  /// Lets closing sockets finish, for at most `timeout`.
  void drain(Duration timeout);

  [[nodiscard]] boost::asio::io_context& context() { return *context_; }

 private:
  std::unique_ptr<boost::asio::io_context> context_;
};

}  // namespace drover
