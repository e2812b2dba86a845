// One try at a server: its sockets, any simulated impairment, and the session on them.
#pragma once

#include "client/sdk/client_session.h"
#include "client/sdk/impairment.h"
#include "client/sdk/sockets.h"

namespace drover {

class ClientConnection {
 public:
  /// None of these may destroy the connection.
  struct Handlers {
    std::function<std::unique_ptr<ClientSession>()> opened;  ///< Makes the session, which says Hello.
    std::function<void()> welcomed;                          ///< For the first Welcome only.
    std::function<void(const ClientConnection&, const std::string& why)> ended;
  };

  /// Starts to connect, and ends if the WebSocket has not opened by `open_by`.
  ClientConnection(Connector& connector, const Endpoint& server, const Impairment& impairment, std::uint32_t seed,
                   Time open_by, Handlers handlers);
  ClientConnection(const ClientConnection&) = delete;
  ClientConnection& operator=(const ClientConnection&) = delete;
  ~ClientConnection() = default;

  void update(Time now);
  /// Closes the sockets, and calls `ended`. The server's Goodbye, if there is one, takes the place of `why`.
  void end(const std::string& why);
  /// Gives up the player if there is one, and closes the sockets. No handler is called.
  void leave();

  [[nodiscard]] bool has_ended() const { return sockets_ == nullptr; }
  /// Null until the WebSocket opens. It is kept after the end.
  [[nodiscard]] ClientSession* session() const { return session_.get(); }

 private:
  void deliver(Time now);
  void transmit(Time now);

  Connector& connector_;
  Handlers handlers_;
  Time open_by_;
  bool is_impaired_;  ///< If not, `path_` is left out where speed matters.
  bool is_welcomed_ = false;
  ImpairedPath path_;
  std::unique_ptr<ClientSession> session_;
  std::unique_ptr<Sockets> sockets_;
};

}  // namespace drover
