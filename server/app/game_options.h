// The options of `serve` that are about the game, and not about serving it.
#pragma once

#include "common/program/command_line.h"
#include "server/app/recording/tape.h"
#include "server/app/show.h"
#include "server/sim/execution.h"

namespace drover {

struct GameOptions {
  std::string scenario = "chase";
  std::string scenario_folder;
  bool watch = false;
  RecordingOptions recording;
};

void declare(CommandLine& command, GameOptions& options);

/// Throws ScenarioError or UsageError.
std::unique_ptr<Show> open_game(const GameOptions& options, const ReplicationSettings& settings,
                                const Execution& execution);

}  // namespace drover
