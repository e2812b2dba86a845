// The options of `serve` that are about the game, and not about serving it.
#pragma once

#include "common/program/command_line.h"
#include "server/game/game_source.h"
#include "server/recording/recording_writer.h"
#include "server/sim/core/execution.h"

namespace drover {

struct GameOptions {
  std::string scenario = "chase";
  std::string scenario_folder;
  bool watch = false;
  RecordingOptions recording;
};

void declare(CommandLine& command, GameOptions& options);

/// Throws ScenarioError or UsageError.
std::unique_ptr<GameSource> open_game(const GameOptions& options, const ReplicationSettings& settings,
                                      const Execution& execution);

}  // namespace drover
