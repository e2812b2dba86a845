#include "server/cli/replay.h"

#include <iostream>

#include "common/jobs/thread_pool.h"
#include "common/program/exit_status.h"
#include "common/program/stop_signal.h"
#include "server/cli/service_options.h"
#include "server/recording/replay_game.h"
#include "server/recording/verify.h"
#include "server/service/serve.h"

namespace drover {
namespace {

struct ReplayOptions {
  std::string file;
  bool verify = false;
  ServiceOptions service;
};

int replay(const ReplayOptions& options) {
  try {
    RecordingReader recording = RecordingReader::open(options.file);
    if (!options.verify) {
      return serve(options.service, options.file, [&](const ParallelFor& /*parallel_for*/) {
        return std::make_unique<ReplayGame>(std::move(recording));
      });
    }
    const Verification verdict =
        verify(recording, {make_parallel_for(static_cast<int>(options.service.threads), watch_for_stop_signal())});
    std::cout << verdict.summary << '\n';
    return verdict.matches ? kExitSuccess : kExitFailure;
  } catch (const RecordingError& error) {
    throw UsageError(error.what());
  }
}

}  // namespace

Subcommand::Action declare_replay(CommandLine& command) {
  const auto options = std::make_shared<ReplayOptions>();
  command.text("file", options->file, "", "A recording made with --record");
  command.flag("--verify", options->verify, "Simulates it again from its commands, and compares the hashes");
  command.require("file");
  declare_service_options(command, options->service);
  return [options, command] {
    options->service.access.empty_variables = command.empty_variables();
    return replay(*options);
  };
}

}  // namespace drover
