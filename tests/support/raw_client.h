// A client made of a bare socket and generated protobuf code. It shares nothing with the SDK, and can misbehave.
#pragma once

#include <optional>
#include <string>

#include "common/wire/messages.h"

namespace drover {

v1::ClientMessage hello_message(const std::string& name = "");
v1::ClientMessage input_message(std::uint32_t sequence, Vec2 position);

class RawClient {
 public:
  enum class Opcode : std::uint8_t { kText = 1, kBinary = 2, kClose = 8, kPing = 9, kPong = 10 };

  /// Connects by TCP to the loopback, and no more.
  explicit RawClient(std::uint16_t port);
  RawClient(const RawClient&) = delete;
  RawClient& operator=(const RawClient&) = delete;
  ~RawClient();

  void write(std::string_view bytes) const;
  /// Returns all the bytes that come until the server closes.
  [[nodiscard]] std::string read_to_end() const;

  /// Opens the WebSocket, and returns the response's header, or as much as came before the server closed.
  std::string upgrade(const std::string& more_headers = "");  // NOLINT(modernize-use-nodiscard): few need it
  void send_frame(std::string_view payload, Opcode opcode = Opcode::kBinary) const;
  void send(const v1::ClientMessage& message) const { send_frame(message.SerializeAsString()); }
  /// Upgrades, says Hello, and returns the answer.
  v1::Welcome join(const std::string& name = "");
  /// Upgrades, sends any message as the Hello, and returns the first answer, which may be a Goodbye.
  v1::ServerMessage handshake(const v1::ClientMessage& hello);

  /// The next frame of this kind, or nothing once the connection has closed. Answers pings.
  [[nodiscard]] std::optional<std::string> receive_frame(Opcode wanted) const;
  [[nodiscard]] std::optional<v1::ServerMessage> receive() const;
  /// These skip other messages, and throw if the connection closes first.
  [[nodiscard]] v1::ServerMessage next(v1::ServerMessage::BodyCase body) const;
  [[nodiscard]] v1::Snapshot next_snapshot() const { return next(v1::ServerMessage::kSnapshot).snapshot(); }
  [[nodiscard]] v1::Goodbye next_goodbye() const { return next(v1::ServerMessage::kGoodbye).goodbye(); }

 private:
  /// Returns fewer bytes if the connection closes.
  [[nodiscard]] std::string read(std::size_t count) const;

  int socket_;
  std::string response_;
};

}  // namespace drover
