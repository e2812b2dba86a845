// Writes the parts of a compact snapshot.
#pragma once

#include <string>

#include "common/wire/compact_entry.h"

namespace drover::compact {

/// All that one frame is to say.
struct SnapshotContent {
  Header header;
  Origin origin;
  std::span<const Entry> entries;      ///< By seat.
  std::span<const AgentState> agents;  ///< Where fresh entries find theirs.
};

/// Writes one part into `out`: as many entries from the seat `first` on as fit in `most_bytes`. Returns the next seat
/// of which there is something to say, or the number of entries if there is none.
std::size_t write_part(const SnapshotContent& content, std::size_t first, std::size_t most_bytes, std::string& out);

}  // namespace drover::compact
