#include "server/cli/replay.h"

#include <iostream>

#include "common/jobs/thread_pool.h"
#include "common/program/exit_status.h"
#include "common/program/stop_signal.h"
#include "server/recording/replay_game.h"
#include "server/recording/verify.h"

namespace drover {

void declare(CommandLine& command, ReplayOptions& options) {
  command.text("file", options.file, "", "A recording made with --record");
  command.flag("--verify", options.verify, "Simulates it again from its commands, and compares the hashes");
  command.require("file");
  declare(command, options.serving);
}

int replay(const ReplayOptions& options) {
  try {
    RecordingReader recording = RecordingReader::open(options.file);
    if (!options.verify) {
      return serve(options.serving, options.file, [&](const ReplicationSettings& settings, const Execution& execution) {
        return std::make_unique<ReplayGame>(std::move(recording), settings, execution);
      });
    }
    const Verification verdict =
        verify(recording, {make_parallel_for(static_cast<int>(options.serving.threads), watch_for_stop_signal())});
    std::cout << verdict.summary << '\n';
    return verdict.matches ? kExitSuccess : kExitFailure;
  } catch (const RecordingError& error) {
    throw UsageError(error.what());
  }
}

}  // namespace drover
