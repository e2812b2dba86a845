// Deltas that many clients need, encoded once.
#pragma once

#include <atomic>

#include "common/jobs/parallel_for.h"
#include "common/wire/compact_entry.h"
#include "server/replication/history.h"

namespace drover {

/// Clients with similar round trips have baselines of the same few ages. For an age that was in enough demand in the
/// last frame, every agent's delta is made in one pass through memory. That is far cheaper than each client fetching
/// scattered baselines and encoding them for itself.
///
/// `prepare` runs once a frame, before any client's snapshot. The tables then stay unchanged until the next frame, so
/// threads read them with no lock. An age is shared if clients asked for more than half as many deltas as there are
/// slots. A table has an entry for every slot, but the entry means something only if the same agent held the slot in
/// both frames. The caller ensures that, by using it only for a seat whose baseline is of that age.
class SharedDeltas {
 public:
  struct Table {
    compact::Header header;               ///< Has the orders of the codes that the entries use.
    std::vector<compact::Entry> entries;  ///< By slot. Empty if this age is not shared.
  };

  /// Makes the tables for the history's newest frame.
  void prepare(const History& history, std::uint32_t tick_rate, const ParallelFor& parallel_for);

  /// Returns the table for an age, and counts `agents` towards the next frame's demand. Safe on many threads at once.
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
