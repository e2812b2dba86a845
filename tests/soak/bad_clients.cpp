#include "tests/soak/bad_clients.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <bit>
#include <condition_variable>
#include <list>

#include "common/wire/datagram.h"
#include "common/wire/protocol.h"
#include "tests/support/raw_client.h"

namespace drover {
namespace {

using namespace std::chrono_literals;

v1::ClientMessage hello_with(const std::string& token) {
  v1::ClientMessage message = hello_message("bad client");
  message.mutable_hello()->set_token(token);
  return message;
}

/// Joins for plain snapshots, which are the largest, and never reads any.
void stall(const RoundContext& context) {
  std::list<RawClient> clients;
  for (int i = 0; i < 10; ++i) clients.emplace_back(context.port).handshake(hello_with(context.token));
  sleep_unless_stopped(context.stop, 20s);
}

/// Sends a request or a message one byte at a time.
void drip(const RoundContext& context, bool upgraded) {
  std::list<RawClient> clients;
  for (int i = 0; i < 50; ++i) {
    RawClient& client = clients.emplace_back(context.port);
    if (upgraded) client.upgrade();
    client.write(upgraded ? "\x82\xfe\x0f\xff" : "GET /v1/play HTTP/1.1\r\nX: ");  // the start of something long
  }
  for (int i = 0; i < 70 && sleep_unless_stopped(context.stop, 100ms); ++i) {
    for (const RawClient& client : clients) client.write("x");
  }
}

void drip_a_request(const RoundContext& context) { drip(context, false); }
void drip_a_message(const RoundContext& context) { drip(context, true); }

void flood_with_inputs(const RoundContext& context) {
  RawClient client(context.port);
  client.handshake(hello_with(context.token));
  for (std::uint32_t sequence = 1; sequence <= 5000; ++sequence) client.send(input_message(sequence, {1, 1}));
  while (client.receive() && !context.stop.stop_requested()) {
  }
}

void flood_with_datagrams(const RoundContext& context) {
  const int udp = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  const auto address = std::bit_cast<sockaddr>(
      sockaddr_in{.sin_family = AF_INET, .sin_port = htons(context.port), .sin_addr = {htonl(INADDR_LOOPBACK)}});
  const std::string noise = random_bytes(2 * kMaxDatagramBytes);
  for (std::size_t i = 0; i < 1000; ++i) sendto(udp, &noise[i], i * 7 % 1400, 0, &address, sizeof address);
  close(udp);
}

void send_too_much(const RoundContext& context) {
  RawClient client(context.port);
  client.upgrade();
  client.send_frame(std::string(1 << 20, 'x'));
  std::ignore = client.receive();
}

void show_bad_tokens(const RoundContext& context) {
  for (std::size_t cut = 0; cut < 20; ++cut)
    RawClient(context.port).handshake(hello_with(context.token.substr(0, cut * 4)));
}

}  // namespace

std::span<const BadClient> bad_clients() {
  static constexpr std::array kAll{
      BadClient{"stall", stall, R"(drover_clients{transport="websocket"})"},
      BadClient{"drip a request", drip_a_request, R"(drover_refused_connections_total{reason="slow_handshake"})"},
      BadClient{"drip a message", drip_a_message, R"(drover_goodbyes_total{reason="timed_out"})"},
      BadClient{"flood with inputs", flood_with_inputs, R"(drover_goodbyes_total{reason="too_many_messages"})"},
      BadClient{"flood with datagrams", flood_with_datagrams, "drover_refused_datagrams_total"},
      BadClient{"send too much", send_too_much, R"(drover_goodbyes_total{reason="message_too_large"})"},
      BadClient{"show bad tokens", show_bad_tokens, R"(drover_goodbyes_total{reason="unauthorized"})"}};
  return kAll;
}

bool sleep_unless_stopped(const std::stop_token& stop, std::chrono::milliseconds span) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, span, [&stop] { return stop.stop_requested(); });
}

}  // namespace drover
