// The server's sockets, on a thread of their own: HTTP, WebSocket and UDP on one port. It knows nothing of agents.
#pragma once

#include <functional>
#include <memory>

#include "common/wire/traffic.h"

namespace drover {

struct NetSettings {
  std::string bind = "127.0.0.1";  ///< An address, or "all".
  std::uint16_t port = kDefaultPort;
  bool udp = true;
  std::size_t max_connections = 8192;
  std::size_t max_message_bytes = 4096;
  std::size_t max_queued_bytes = std::size_t{256} << 20U;
  Duration handshake_timeout = std::chrono::seconds(5);
  Duration idle_timeout = std::chrono::seconds(15);
};

struct HttpRequest {
  std::string_view method;
  std::string_view path;  ///< Without the query.
};

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
};

/// Called on the sockets' thread, so it must not wait for a tick.
using HttpHandler = std::function<HttpResponse(const HttpRequest&)>;

/// The address at which this machine reaches a server bound to `bind`. Throws std::invalid_argument.
std::string local_host_for(const std::string& bind);

class Server {
 public:
  /// Starts listening. Throws std::invalid_argument for a bad address, and std::runtime_error if it cannot bind.
  Server(const NetSettings& settings, HttpHandler handler);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  /// Gives connections that are closing a moment to deliver their last message.
  ~Server();

  /// As `HOST:PORT`, with the port that was really bound.
  [[nodiscard]] std::string address() const;

  /// Neither of these waits for a socket.
  Inbound take_inbound();
  void send(Outbound outbound);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace drover
