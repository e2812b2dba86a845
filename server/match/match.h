// One run of a scenario: its world, and its rules if it has any.
#pragma once

#include "server/match/admin_edit.h"
#include "server/match/saved_match.h"
#include "server/match/scenario_reload.h"
#include "server/rules/rules.h"

namespace drover {

class Match {
 public:
  using Lap = std::function<void(std::string_view)>;

  /// Any thread may make a match. Throws ScenarioError.
  Match(Scenario scenario, const Execution& execution);
  /// Restores a saved match under a fresh load of its scenario. Throws ScenarioError for a fault in the script, and
  /// DefinitionError if the saved match does not fit the scenario.
  Match(Scenario scenario, SavedMatch saved, const Execution& execution);
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;
  ~Match() = default;

  /// Until `start`: the world that the match has been restored from, or null.
  [[nodiscard]] std::shared_ptr<const SavedWorld> restored_from() const { return restored_from_; }
  /// What a restored match's scenario had no place for, for a person.
  [[nodiscard]] const std::vector<std::string>& dropped() const { return dropped_; }

  /// Whether the script has `on_restore`.
  [[nodiscard]] bool can_restore() const { return rules_ && rules_->can_restore(); }

  /// Runs the script's `on_start` or `on_restore`. Call this once, before any member below.
  void start(std::shared_ptr<Store> store = std::make_shared<Store>());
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

  /// Whether the script has handled every event. A checkpoint does not hold those that it has not.
  [[nodiscard]] bool has_caught_up() const { return !rules_ || rules_->has_caught_up(); }
  /// The quick first step of a save. Throws RulesError if `drover.saved` is too large.
  void copy_to(MatchCopy& copy);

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
  /// A changed script replaces the running one if it has `on_restore`. `finish_reload` throws RulesError if that fails.
  [[nodiscard]] ScenarioReload begin_reload(std::shared_ptr<const Scenario> fresh, bool can_restore = false) const {
    return {world_, scenario_, std::move(fresh), can_restore};
  }
  Reloaded finish_reload(const ScenarioReload& reload);

  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] const World& world() const { return world_; }
  /// The scenario as admins have tuned it. What the rules do to the world does not show here.
  [[nodiscard]] const Scenario& scenario() const { return *scenario_; }
  /// That scenario as it is now, for another thread. Later tuning leaves it unchanged.
  [[nodiscard]] std::shared_ptr<const Scenario> share_scenario() const { return scenario_; }

 private:
  void load_rules(const std::optional<SavedScript>& saved);

  std::vector<std::string> dropped_;
  World world_;
  std::shared_ptr<const Scenario> scenario_;
  std::unique_ptr<Rules> rules_;
  std::shared_ptr<const SavedWorld> restored_from_;
};

/// The text of a file that loads as the scenario.
std::string to_toml(const Scenario& scenario);

void print_warnings(const Scenario& scenario);
/// Prints the scenario's warnings, and makes its match.
std::unique_ptr<Match> open_match(Scenario scenario, const Execution& execution = {});

}  // namespace drover
