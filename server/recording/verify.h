// Simulates a recording again from its commands, and compares the hashes.
#pragma once

#include "common/recording/blocks.h"
#include "server/sim/core/execution.h"

namespace drover {

struct Verification {
  bool matches = false;
  std::string summary;
};

/// No script runs, because the recorded commands include those that the script gave. Throws RecordingError.
Verification verify(RecordingReader& recording, const Execution& execution);

}  // namespace drover
