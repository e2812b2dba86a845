// Finds how many bots a server holds.
#pragma once

#include "client/bots/load_test.h"

namespace drover {

struct CapacitySearch {
  std::size_t max_bots = 0;
  std::size_t step = 0;  ///< With 0, each count is a quarter more than the last, and at least 50 more.
  Duration hold{};       ///< How long each count is measured, once its bots have joined.
};

/// Gives the snapshot rate, the latency and the late ticks a threshold where `given` has none.
Thresholds with_default_thresholds(Thresholds given, const std::optional<ServerStatus>& server,
                                   const Impairment& impairment);

/// What is most likely to blame for a count that did not hold.
Capacity::Limit find_limit(const LoadTestResults& failed);

/// Raises the count until a threshold is crossed. Writes a line about each count to standard error.
Report find_capacity(const SwarmOptions& options, const CapacitySearch& search, const Thresholds& thresholds,
                     const std::atomic<bool>& stop);

}  // namespace drover
