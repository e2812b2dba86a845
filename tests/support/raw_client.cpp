#include "tests/support/raw_client.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <stdexcept>

#include "common/wire/protocol.h"
#include "tests/support/process.h"

namespace drover {

v1::ClientMessage hello_message(const std::string& name) {
  v1::ClientMessage message;
  message.mutable_hello()->set_protocol_version(1);
  message.mutable_hello()->set_name(name);
  return message;
}

v1::ClientMessage input_message(std::uint32_t sequence, Vec2 position) {
  v1::ClientMessage message;
  message.mutable_input()->set_sequence(sequence);
  to_wire(position, *message.mutable_input()->mutable_position());
  return message;
}

RawClient::RawClient(std::uint16_t port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience{.tv_sec = kPatience.count()};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  const auto address = std::bit_cast<sockaddr>(
      sockaddr_in{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}});
  if (connect(socket_, &address, sizeof address) != 0) throw std::runtime_error("cannot connect");
}

RawClient::~RawClient() { close(socket_); }

void RawClient::write(std::string_view bytes) const { ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

std::string RawClient::read(std::size_t count) const {
  std::string bytes(count, 0);
  const ssize_t got = count > 0 ? recv(socket_, bytes.data(), count, MSG_WAITALL) : 0;
  if (got < 0 && errno == EAGAIN) throw std::runtime_error("the server sent nothing, and did not close");
  bytes.resize(std::max<ssize_t>(got, 0));
  return bytes;
}

std::string RawClient::read_to_end() const {
  std::string all;
  for (std::string more = read(1); !more.empty(); more = read(1)) all += more;
  return all;
}

std::string RawClient::upgrade(const std::string& more_headers) {
  write(
      "GET /v1/play HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n" +
      more_headers + "\r\n");
  while (!response_.ends_with("\r\n\r\n")) {
    const std::string more = read(1);
    if (more.empty()) break;
    response_ += more;
  }
  return response_;
}

void RawClient::send_frame(std::string_view payload, Opcode opcode) const {
  std::string frame{static_cast<char>(0x80 | static_cast<int>(opcode))};
  int length_bytes = payload.size() < 126 ? 0 : 2;
  if (payload.size() > 0xffff) length_bytes = 8;
  frame += static_cast<char>(0x80 | (length_bytes == 0 ? payload.size() : 126 + length_bytes / 8));
  for (int i = length_bytes - 1; i >= 0; --i) frame += static_cast<char>(payload.size() >> (8 * i));
  write(frame.append(4, 0).append(payload));  // a mask of zeros leaves the payload as it is
}

v1::Welcome RawClient::join(const std::string& name) {
  upgrade();
  send(hello_message(name));
  return next(v1::ServerMessage::kWelcome).welcome();
}

v1::ServerMessage RawClient::handshake(const v1::ClientMessage& hello) {
  upgrade();
  send(hello);
  return receive().value_or(v1::ServerMessage());
}

std::optional<std::string> RawClient::receive_frame(Opcode wanted) const {
  for (std::string head = read(2); head.size() == 2; head = read(2)) {
    auto size = static_cast<std::size_t>(head[1] & 0x7f);
    if (size >= 126) {
      const std::string extended = read(size == 126 ? 2 : 8);
      size = 0;
      for (const char byte : extended) size = size * 256 + static_cast<unsigned char>(byte);
    }
    std::string payload = read(size);
    const auto opcode = static_cast<Opcode>(head[0] & 0x0f);
    if (opcode == Opcode::kPing) send_frame(payload, Opcode::kPong);
    if (opcode == Opcode::kClose) send_frame(payload, Opcode::kClose);
    if (opcode == wanted && payload.size() == size) return payload;
    if (opcode == Opcode::kClose || payload.size() < size) break;
  }
  return std::nullopt;
}

std::optional<v1::ServerMessage> RawClient::receive() const {
  const std::optional<std::string> payload = receive_frame(Opcode::kBinary);
  if (!payload) return std::nullopt;
  v1::ServerMessage message;
  if (!message.ParseFromString(*payload)) throw std::runtime_error("not a ServerMessage");
  return message;
}

v1::ServerMessage RawClient::next(v1::ServerMessage::BodyCase body) const {
  const Time deadline = Clock::now() + kPatience;
  while (const std::optional<v1::ServerMessage> message = receive()) {
    if (message->body_case() == body) return *message;
    if (message->has_goodbye() || Clock::now() > deadline)
      throw std::runtime_error("got instead: " + message->ShortDebugString());
  }
  throw std::runtime_error("the connection closed");
}

}  // namespace drover
