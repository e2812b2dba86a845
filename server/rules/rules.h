// A game's rules, as a Lua script: events in, commands out.
#pragma once

#include <memory>
#include <stdexcept>

#include "server/sim/world.h"

namespace drover {

/// A script that does not compile, or fails before its handlers are in place. It starts with the file and the line.
class RulesError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What a script has to say, beside its commands.
struct ScriptOutput {
  enum class To : std::uint8_t { kPlayers, kLog, kWarning, kError };

  To to = To::kLog;
  std::string text;           ///< One line.
  AgentId player = kNoAgent;  ///< Nobody stands for all.
};

class Rules {
 public:
  /// Runs the script's top level, which cannot yet change the world. `file` is what messages call it.
  Rules(World& world, const std::string& file, std::string_view text);
  Rules(const Rules&) = delete;
  Rules& operator=(const Rules&) = delete;
  ~Rules();

  // None of these throws: a handler that fails becomes a remark.

  void start();
  /// Hands the script the world's events that it has not had, and those that it causes.
  void poll();
  /// After a step: attends, and then runs the timers that are due and `on_tick`.
  void finish_tick();
  /// During the handler, queries answer from `as_seen`.
  void act(const Acted& acted, const SpatialQuery& as_seen);
  /// Use this in place of the world's own, which would lose the script its place.
  void clear_events();

  std::vector<ScriptOutput> take_script_output();
  [[nodiscard]] std::uint64_t errors() const;

 private:
  class Runner;
  std::unique_ptr<Runner> runner_;
};

}  // namespace drover
