// Writes the parts of a compact snapshot.
#pragma once

#include <string>

#include "common/wire/compact_entry.h"

namespace drover::compact {

/// Everything that one client's snapshot is to carry, before it is split into parts.
struct SnapshotContent {
  Header header;
  Origin origin;
  std::span<const Entry> entries;      ///< By seat.
  std::span<const AgentState> agents;  ///< A fresh entry's `code` is an index into these.
};

/// Writes one part into `out`, with as many entries from seat `first` on as fit in `max_bytes`. Returns the seat at
/// which the next part should start, or the number of entries if none is left to write.
std::size_t write_part(const SnapshotContent& content, std::size_t first, std::size_t max_bytes, std::string& out);

}  // namespace drover::compact
