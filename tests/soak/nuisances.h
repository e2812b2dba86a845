// The ways in which clients misbehave during a soak. They can reach only the loopback.
#pragma once

#include <chrono>
#include <span>
#include <stop_token>
#include <string>

namespace drover {

struct Visit {
  std::uint16_t port = 0;
  std::string token;  ///< A good one, with no subject.
  std::stop_token stop;
};

struct Nuisance {
  const char* name;
  /// One bounded round. It may throw if the server hangs up on it.
  void (*round)(const Visit&);
  /// The series in /metrics that rises when the server deals with it.
  const char* evidence;
};

std::span<const Nuisance> nuisances();

/// False if it was cut short by a stop.
bool rest(const std::stop_token& stop, std::chrono::milliseconds span);

}  // namespace drover
