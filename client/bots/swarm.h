// Runs a load test: many bots on one thread, for a bounded time.
#pragma once

#include <atomic>

#include "client/bots/bot.h"

namespace drover {

struct SwarmOptions {
  ClientOptions client;
  std::size_t bots = 10;
  Duration duration = std::chrono::seconds(10);  ///< Including the ramp.
  std::optional<Duration> ramp;                  ///< By default, 500 bots a second, within half the duration.
  Pattern pattern = Pattern::kWander;
  std::vector<std::string> tokens;  ///< One for each bot, or none.
  double churn = 0;                 ///< Bots a second that leave and join anew.
};

/// Ends early if `stop` is set, or if no bot is left.
LoadTestResults run_swarm(const SwarmOptions& options, const std::atomic<bool>& stop);

}  // namespace drover
