// What the tester learns from the server's /v1/status.
#pragma once

#include <optional>
#include <string>

#include "client/sdk/endpoint.h"
#include "common/wire/protocol.h"

namespace drover {

/// The share of the time in which the server's threads have had work to do.
struct ServerLoad {
  double world = 0;
  double network = 0;  ///< The greater of replication's and the sockets'.
};

struct ServerStatus {
  double tick = 0;
  double late_ticks = 0;
  double tick_p50_ms = 0;
  double tick_p99_ms = 0;
  // A server of release 1 does not report these three.
  std::optional<double> snapshot_rate;
  std::optional<double> total_tick_ms;
  std::optional<ServerLoad> load;
  Time taken;
};

std::optional<ServerStatus> parse_status(const std::string& text);
/// Waits at most a second.
std::optional<ServerStatus> fetch_status(const Endpoint& server);

/// How the server did between two statuses.
struct ServerFigures {
  double ticks_per_second = 0;
  double late_tick_percent = 0;
  double tick_p50_ms = 0;  ///< Over the last ten seconds.
  double tick_p99_ms = 0;
  std::optional<double> tick_mean_ms;
  std::optional<ServerLoad> load;
};

/// Nothing if either status is missing, or the world has not moved on.
std::optional<ServerFigures> compare(const std::optional<ServerStatus>& first, const std::optional<ServerStatus>& last);

}  // namespace drover
