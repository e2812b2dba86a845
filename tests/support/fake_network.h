// One device's network in virtual time, on which whole Clients reach a Rig's server. It can stall, drop and go dead.
#pragma once

#include "client/sdk/client.h"
#include "tests/support/rig.h"

namespace drover {

class FakeNetwork final : public Connector {
 public:
  explicit FakeNetwork(Rig& rig, const Impairment& link = {}) : impairment(link), rig_(rig) {}
  FakeNetwork(const FakeNetwork&) = delete;
  FakeNetwork& operator=(const FakeNetwork&) = delete;
  ~FakeNetwork() override = default;

  std::unique_ptr<Sockets> connect(const Endpoint& server, Sockets::Handlers handlers) override;
  [[nodiscard]] Time now() const override { return rig_.now(); }

  /// Call these before and after each of the Rig's ticks.
  void deliver_to_server();
  void deliver_to_clients();

  /// Ends every connection, and both ends notice.
  void cut();
  /// The connections so far go silent for good, as when a phone changes network.
  void abandon();
  [[nodiscard]] std::size_t connections() const { return links_.size(); }

  Impairment impairment;     ///< For new connections.
  bool stalls_up = false;    ///< What goes to the server is held, and nothing is lost.
  bool stalls_down = false;  ///< Likewise, what comes from it.
  bool is_offline = false;   ///< New connections go nowhere.
  int welcomes_to_lose = 0;  ///< Cut this many connections just as their Welcome is sent.
  /// If set, these may change each message on a WebSocket.
  std::function<void(v1::ClientMessage&)> edit_up;
  std::function<void(v1::ServerMessage&)> edit_down;

 private:
  struct Link;
  class LinkSockets;

  void take_from_server(Link& link);
  void close_at_server(Link& link, const std::string& why);
  void cut(Link& link);

  Rig& rig_;
  std::vector<std::shared_ptr<Link>> links_;
};

}  // namespace drover
