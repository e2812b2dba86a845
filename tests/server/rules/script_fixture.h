// A match with a script, whose log a test reads.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/rig.h"

namespace drover {

class ScriptFixture : public testing::Test {
 protected:
  /// The scenario should have `rules = "game.lua"`.
  explicit ScriptFixture(std::string toml) : scenario(std::move(toml)) {}

  void start(const std::string& script) {
    match = match_from(scenario, script);
    match->start();
  }

  /// Runs that many more ticks, and returns the script's log lines and errors since the last call.
  std::vector<std::string> lines(int ticks = 0) {
    for (int tick = 0; tick < ticks; ++tick) {
      match->step();
      match->clear_events();
    }
    std::vector<std::string> texts;
    for (const ScriptOutput& output : match->take_script_output())
      texts.push_back(output.to == ScriptOutput::To::kLog ? output.text.substr(10) : output.text);
    return texts;
  }

  /// Runs `body` in `on_start`, as the script's second line, and returns the output joined by "|".
  std::string outcome(const std::string& body) {
    start("function on_start()\n" + body + "\nend");
    std::string all;
    for (const std::string& line : lines()) all += (all.empty() ? "" : "|") + line;
    return all;
  }

  std::string scenario;
  std::unique_ptr<Match> match;
};

}  // namespace drover
