// Deltas that many clients need, encoded once.
#pragma once

#include <atomic>

#include "common/jobs/parallel_for.h"
#include "common/wire/compact_entry.h"
#include "server/replication/history.h"

namespace drover {

/// Clients with similar round trips have baselines of the same few ages. For an age that was in enough demand in the
/// last frame, every agent's delta is made in one pass through memory, which is far cheaper than fetching each.
class SharedDeltas {
 public:
  struct Table {
    compact::Header header;               ///< Has the orders that the entries use.
    std::vector<compact::Entry> entries;  ///< By slot. Empty if this age is not shared.
  };

  /// For the history's newest frame.
  void prepare(const History& history, std::uint32_t tick_rate, const ParallelFor& parallel_for);

  /// Also counts as a demand for that many agents. Safe on many threads at once.
  [[nodiscard]] const Table& request(std::uint32_t age, std::size_t agents) const {
    ages_.at(age).demand.fetch_add(agents, std::memory_order_relaxed);
    return ages_.at(age).table;
  }

 private:
  struct Age {
    Table table;
    compact::Header tuned;
    mutable std::atomic<std::size_t> demand = 0;
  };

  std::array<Age, kMaxBaselineAge + 1> ages_;
};

}  // namespace drover
