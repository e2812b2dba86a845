// Writes the parts of a compact snapshot.
#pragma once

#include <string_view>

#include "common/wire/compact_entry.h"

namespace drover::compact {

/// Everything that one client's snapshot is to carry, before it is split into parts.
struct SnapshotContent {
  Header header;
  Origin origin;
  std::span<const Entry> entries;      ///< By seat.
  std::span<const AgentState> agents;  ///< A fresh entry's `code` is an index into these.
};

struct Part {
  std::string_view bytes;     ///< Within the buffer.
  std::size_t next_seat = 0;  ///< Where the next part should start, or the number of entries if none is left to write.
};

/// Writes one part, with as many entries from seat `first` on as fit in the buffer less `BitWriter::kSlack`.
Part write_part(const SnapshotContent& content, std::size_t first, std::span<char> buffer);

}  // namespace drover::compact
