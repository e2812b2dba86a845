// Runs a game's rules, a Lua script that handles the world's events and gives it commands.
//
// A handler's commands take effect at once, and may raise more events. Those events are never handled inside the
// handler that caused them. After each handler, the world's new events are copied to the back of a queue, and `poll`
// takes events from the front. Each queued event has a chain depth: 0 if it came from the world, or one more than the
// depth of the event whose handler caused it.
//
// Invariants:
// - Events are handled in the order in which they were raised, each at most once.
// - Handling always ends. An event deeper than `kMaxChainDepth` is dropped, as are new events while the queue is full,
//   and both are reported as errors.
// - Once a tick's handlers have spent `kBudgetsPerTick` budgets, the queued events and due timers wait for the next
//   tick.
#pragma once

#include <memory>
#include <stdexcept>

#include "server/sim/world.h"

namespace drover {

/// The script does not compile, or its top level fails. The message starts with the file and the line.
class RulesError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Text that a script has produced for the players or the log.
struct ScriptOutput {
  enum class To : std::uint8_t { kPlayers, kLog, kWarning, kError };

  To to = To::kLog;
  std::string text;           ///< One line.
  AgentId player = kNoAgent;  ///< The player to tell, or kNoAgent for all players.
};

class Rules {
 public:
  /// Runs the script's top level, which cannot yet change the world. `file` names the script in messages.
  Rules(World& world, const std::string& file, std::string_view text);
  Rules(const Rules&) = delete;
  Rules& operator=(const Rules&) = delete;
  ~Rules();

  // None of the following throws: a handler's failure becomes a ScriptOutput.

  void start();
  /// Calls the handlers of the world's new events, and of any events that those handlers cause.
  void poll();
  /// Call this after each step. It polls, and then runs the timers that are due and `on_tick`.
  void finish_tick();
  /// Calls `on_action`. During that call, the script's queries are answered from `as_seen`.
  void act(const Acted& acted, const SpatialQuery& as_seen);
  /// Use this in place of `World::clear_events`, which would discard events that the script has not been given.
  void clear_events();

  std::vector<ScriptOutput> take_script_output();
  [[nodiscard]] std::uint64_t errors() const;

 private:
  class Runner;
  std::unique_ptr<Runner> runner_;
};

}  // namespace drover
