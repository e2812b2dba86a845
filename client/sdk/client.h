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
  std::uint32_t seed = 1;  ///< Seeds the impairment's random numbers.
};

class Client {
 public:
  enum class State : std::uint8_t {
    kConnecting,
    kPlaying,
    kWaiting,  ///< Disconnected, and waiting to try again.
    kClosed,
  };

  /// Starts to connect. `listener` may be null.
  Client(Network& network, ClientOptions options, SessionListener* listener = nullptr);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  /// Leaves the game. The server is told when the Network next runs.
  ~Client();

  /// Call this once a frame, between runs of the Network.
  void update(Time now);
  /// Gives up the player, and closes for good.
  void leave();
  /// Drops the connection as a failing network would. The player can still be resumed.
  void disconnect(const std::string& why);

  [[nodiscard]] State state() const { return state_; }
  /// Why the last connection ended or failed, for a person.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// The latest session, which is kept after a disconnection until the next starts. Null before the first session.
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
  bool opened_ = false;  ///< Whether `sockets_` has opened, so that `session_` belongs to it.
  bool is_impaired_ = options_.impairment != Impairment{};  ///< If not, `path_` is left out where speed matters.
  ImpairedPath path_;
  Time deadline_;  ///< When connecting times out, or when the wait to reconnect ends.
  Duration back_off_{};
};

}  // namespace drover
