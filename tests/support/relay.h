// A way to a real server's TCP port that can stall and be cut. It runs on the clients' own Network.
#pragma once

#include <memory>

#include "client/sdk/sockets.h"

namespace drover {

class Relay {
 public:
  Relay(Network& network, std::uint16_t server_port);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  [[nodiscard]] std::uint16_t port() const;
  /// How many connections have come.
  [[nodiscard]] std::size_t connections() const;

  /// Ends every connection, and both ends notice.
  void cut();
  /// The connections so far go silent for good. New ones work.
  void abandon();
  /// While stalled, it holds all traffic, that of new connections too.
  void set_stalled(bool is_stalled);
  /// Cuts this many of the next connections just as the server's Welcome would pass.
  void lose_welcomes(int count);

 private:
  class Impl;
  std::shared_ptr<Impl> impl_;
};

}  // namespace drover
