// One run of a scenario: its world, and its rules if it has any.
#pragma once

#include "server/match/admin_edit.h"
#include "server/match/scenario_reload.h"
#include "server/rules/rules.h"

namespace drover {

class Match {
 public:
  using Lap = std::function<void(std::string_view)>;

  /// Any thread may make a match. Throws ScenarioError.
  Match(Scenario scenario, const Execution& execution);
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;
  ~Match() = default;

  /// Runs the script's `on_start`. Call this once, before any other member.
  void start();
  /// Runs the script's `on_stop`.
  void stop();

  /// Why the rules do not admit a client, if they do not. `claims` is its token's, as JSON text, or empty.
  std::optional<std::string> admit(const std::string& name, const std::string& claims = {});
  /// Makes a player for a client that has been admitted.
  Outcome join(const std::string& name, std::string claims = {});
  /// Removes a player, after the rules have heard all that it has done.
  void leave(AgentId player);
  /// Returns the result of the script's `on_call`, as JSON text. Throws DefinitionError.
  std::string call(const std::string& name, const std::string& data);

  /// Hands the rules the events that commands have caused.
  void poll();
  void step(const Lap& lap = {});
  /// Applies a player's action. While the rules handle it, their queries answer from `as_seen`.
  Outcome act(const Act& action, const SpatialQuery& as_seen);

  /// Use this in place of `World::clear_events`, so that the rules miss no event.
  void clear_events();
  std::vector<ScriptOutput> take_script_output();
  [[nodiscard]] std::uint64_t script_errors() const { return rules_ ? rules_->errors() : 0; }

  /// Applies an admin's command. A command that edits the world's definition edits the scenario's too.
  Outcome tune(std::shared_ptr<const Command> command);
  Outcome tune(const Command& command) { return tune(std::make_shared<Command>(command)); }
  /// The same in steps, so that another thread can call `AdminEdit::prepare` in between while the match goes on.
  /// `finish_tuning` returns nothing, and changes nothing, if another edit has come first.
  [[nodiscard]] AdminEdit begin_tuning(std::shared_ptr<const Command> command) const {
    return {world_, scenario_, std::move(command)};
  }
  std::optional<Outcome> finish_tuning(const AdminEdit& tuning);

  enum class Reloaded : std::uint8_t { kInPlace, kNeedsRestart, kOvertaken };
  /// Takes on a fresh load of the match's own file, in steps like those of tuning. What the script has done to the
  /// world stays. Nothing changes unless the result is `kInPlace`. After `kOvertaken`, the steps must be taken again.
  [[nodiscard]] ScenarioReload begin_reload(std::shared_ptr<const Scenario> fresh) const {
    return {world_, scenario_, std::move(fresh)};
  }
  Reloaded finish_reload(const ScenarioReload& reload);

  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] const World& world() const { return world_; }
  /// The scenario as admins have tuned it. What the rules do to the world does not show here.
  [[nodiscard]] const Scenario& scenario() const { return *scenario_; }
  /// That scenario as it is now, for another thread. Later tuning leaves it unchanged.
  [[nodiscard]] std::shared_ptr<const Scenario> share_scenario() const { return scenario_; }

 private:
  World world_;
  std::shared_ptr<const Scenario> scenario_;
  std::optional<Rules> rules_;
};

/// The text of a file that loads as the scenario.
std::string to_toml(const Scenario& scenario);

/// Prints the scenario's warnings, and makes its match.
std::unique_ptr<Match> open_match(Scenario scenario, const Execution& execution = {});

}  // namespace drover
