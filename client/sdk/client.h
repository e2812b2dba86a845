// A session on real sockets, which connects again when it is dropped.
#pragma once

#include "client/sdk/client_session.h"
#include "client/sdk/impairment.h"
#include "client/sdk/sockets.h"

namespace drover {

struct ClientOptions {
  Endpoint server;
  SessionOptions session;
  bool reconnect = true;
  Impairment impairment;
  std::uint32_t seed = 1;  ///< Of the impairment.
};

class Client {
 public:
  enum class State : std::uint8_t {
    kConnecting,
    kPlaying,
    kWaiting,  ///< To try again.
    kClosed,
  };

  /// Starts to connect. `listener` may be null.
  Client(Network& network, ClientOptions options, SessionListener* listener = nullptr);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  /// Leaves, which the server learns once the network has run again.
  ~Client() { leave(); }

  /// Call it once a frame, between runs of the network.
  void update(Time now);
  /// Gives up the player, and closes for good.
  void leave();
  /// Drops the connection as a failing network would, and keeps the claim on the player.
  void disconnect(const std::string& why);

  [[nodiscard]] State state() const { return state_; }
  /// Why the last connection ended or failed, for a person.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// The latest session, which lingers after it is dropped until another starts. Null before the first.
  [[nodiscard]] ClientSession* session() { return session_.get(); }
  [[nodiscard]] const ClientSession* session() const { return session_.get(); }

 private:
  void connect();
  void deliver(Time now);
  void transmit(Time now);

  Network& network_;
  ClientOptions options_;
  SessionListener* listener_;
  State state_ = State::kConnecting;
  std::string problem_;
  std::unique_ptr<Sockets> sockets_;
  std::unique_ptr<ClientSession> session_;
  bool opened_ = false;  ///< Whether the session is that of the present sockets.
  ImpairedPath path_;
  Time deadline_;  ///< For the connection to open, or the wait to end.
  Duration back_off_{};
};

}  // namespace drover
