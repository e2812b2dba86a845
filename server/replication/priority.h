// Chooses what to send when not everything in view fits a client's budget.
#pragma once

#include "common/wire/compact_writer.h"
#include "server/replication/seating.h"

namespace drover {

/// Keeps, in their order, entries worth about `bits`. Half goes to the nearest agents, among which those hunting the
/// viewer count as four times nearer. The rest goes to whatever has waited longest, so that nothing starves.
void keep_most_needed(std::vector<compact::Entry>& entries, double bits, const compact::Header& header,
                      std::span<const Occupant> seats, const History& history, const View& view);

}  // namespace drover
