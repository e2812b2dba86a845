// The ways in which clients misbehave during a soak. They can reach only the loopback.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <stop_token>
#include <string>

namespace drover {

/// What a bad client needs for one round.
struct RoundContext {
  std::uint16_t port = 0;
  std::string token;  ///< A valid join token, with no subject.
  std::stop_token stop;
};

struct BadClient {
  const char* name;
  /// Misbehaves for a bounded time. It may throw if the server closes the connection.
  void (*round)(const RoundContext&);
  /// The series in /metrics that rises when the server deals with this kind of client.
  const char* metric;
};

std::span<const BadClient> bad_clients();

/// Returns false if a stop cut the sleep short.
bool sleep_unless_stopped(const std::stop_token& stop, std::chrono::milliseconds span);

}  // namespace drover
