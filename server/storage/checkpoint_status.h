// How a server's checkpoints are going, for its status and its metrics.
#pragma once

#include <cstdint>
#include <string>

namespace drover {

struct CheckpointStatus {
  std::uint64_t written = 0;
  std::uint64_t failures = 0;
  std::string error;  ///< Why the last try failed. Empty if it did not.

  // Of the last checkpoint that was written.
  std::uint64_t tick = 0;
  double written_at_s = 0;  ///< Since 1970.
  double seconds = 0;       ///< From its start until it was on the disk.
  std::size_t bytes = 0;    ///< Without the store.

  double held_tick_s = 0;  ///< The time that all checkpoints together have taken on the tick thread.
};

}  // namespace drover
