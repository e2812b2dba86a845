// Chooses what to send when not everything in view fits a client's budget.
#pragma once

#include "common/wire/compact_entry.h"
#include "server/replication/interest_set.h"

namespace drover {

/// Keeps entries worth about `bits`, and turns the others into skips. Half goes to the nearest agents, among which
/// those hunting the viewer count as four times nearer. The rest goes to whatever has waited longest, so that nothing
/// starves. Nothing has waited since before the frame `all_sent`.
void keep_most_needed(std::span<compact::Entry> entries, double bits, std::span<const InterestEntry> seats,
                      std::uint32_t all_sent, const History& history, const View& view);

}  // namespace drover
