// The server's sockets: HTTP and WebSocket on a thread of their own, and UDP on the same port. It knows nothing of
// agents.
#pragma once

#include <memory>

#include "common/transport/tls.h"
#include "server/net/connection_limiter.h"
#include "server/net/counters.h"
#include "server/net/http.h"
#include "server/net/origins.h"
#include "server/net/trusted_proxies.h"

namespace drover {

struct NetSettings {
  std::string bind = "127.0.0.1";  ///< An address, or "all".
  std::uint16_t port = kDefaultPort;
  bool udp = true;
  TlsContext tls;
  Origins origins;
  TrustedProxies proxies;
  ConnectionLimiter::Limits connections;
  std::size_t max_message_bytes = 4096;
  std::size_t max_admin_message_bytes = std::size_t{4} << 20U;
  std::size_t max_queued_bytes = std::size_t{256} << 20U;
  Duration handshake_timeout = std::chrono::seconds(5);
  Duration idle_timeout = std::chrono::seconds(15);
  /// Longer than the usual load balancers keep an idle connection, or one could send a request just as it is closed.
  Duration keep_alive_timeout = std::chrono::seconds(620);
};

/// The address at which this machine reaches a server bound to `bind`. Throws std::invalid_argument.
std::string local_host_for(const std::string& bind);
/// Whether other machines can reach a server bound to `bind`. Throws std::invalid_argument.
bool is_exposed(const std::string& bind);

class Server {
 public:
  /// Starts listening. Throws std::invalid_argument for a bad address, and std::runtime_error if it cannot bind.
  /// The handler and the counters must outlive the server.
  Server(const NetSettings& settings, HttpHandler& handler, NetCounters& counters);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  /// Gives connections that are closing a moment to deliver their last message.
  ~Server();

  /// As `HOST:PORT`, with the port that was really bound.
  [[nodiscard]] std::string address() const;
  [[nodiscard]] std::uint16_t port() const;

  /// Only one thread may call these two, and they read and write UDP on that thread. Neither waits for a socket.
  Inbound take_inbound();
  void send(Outbound outbound);
  /// How long the sockets' thread has had work to do.
  [[nodiscard]] Duration busy_time(Time now) const;
  /// Replaces the certificate for new connections. Any thread may call it.
  void set_tls(TlsContext tls);
  /// Answers a request that the handler deferred. Any thread may call it.
  void respond(ConnectionId connection, HttpResponse response);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace drover
