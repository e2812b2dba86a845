// Chooses what to send when not everything in view fits a client's budget.
#pragma once

#include "common/wire/compact_entry.h"
#include "server/replication/interest_set.h"

namespace drover {

/// Keeps entries worth about `bits`, and turns the others into skips. There are two rounds:
///
/// 1. Half of the bits go to the nearest agents. An agent that hunts the client's player counts as four times nearer,
///    and a removal as nearest of all.
/// 2. The other half goes to the seats that have waited longest, so that no seat starves.
///
/// Each round breaks ties by the other's measure. `all_sent` is the last frame that carried every seat, so no wait is
/// counted from before it. The rounds select by partitioning, and take linear time on average.
void keep_most_needed(std::span<compact::Entry> entries, double bits, std::span<const InterestEntry> seats,
                      std::uint32_t all_sent, const History& history, const View& view);

}  // namespace drover
