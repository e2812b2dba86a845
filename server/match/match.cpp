#include "server/match/match.h"

#include <iostream>

#include "server/scenario/toml.h"
#include "server/sim/definition/writer.h"

namespace drover {
Match::Match(Scenario scenario, const Execution& execution) : world_(make_world(scenario, execution)) {
  take_scenario(std::move(scenario));
  if (scenario_->definition.world.rules.empty()) return;
  try {
    rules_.emplace(world_, script_name(*scenario_), scenario_->script);
  } catch (const RulesError& error) {
    throw ScenarioError(error.what());
  }
}

void Match::take_scenario(Scenario scenario) {
  scenario.definition.obstacles = world_.definition().obstacles;  // for the ids that the world has given them
  scenario_ = std::make_shared<Scenario>(std::move(scenario));
}

void Match::start() {
  if (rules_) rules_->start();
}

void Match::poll() {
  if (rules_) rules_->poll();
}

void Match::step(const Lap& lap) {
  world_.step(lap);
  if (!rules_) return;
  rules_->finish_tick();
  if (lap) lap("rules");
}

Outcome Match::act(const Act& action, const SpatialQuery& as_seen) {
  Outcome outcome = world_.apply(action);
  if (rules_ && !outcome.refusal) rules_->act(Acted(std::get<Acted>(world_.events().back())), as_seen);
  return outcome;
}

void Match::clear_events() {
  if (rules_) {
    rules_->clear_events();
  } else {
    world_.clear_events();
  }
}

std::vector<ScriptOutput> Match::take_script_output() {
  return rules_ ? rules_->take_script_output() : std::vector<ScriptOutput>();
}

Outcome Match::tune(std::shared_ptr<const Command> command) {
  AdminEdit tuning = begin_tuning(std::move(command));
  tuning.prepare();
  return finish_tuning(tuning).value_or(Outcome{});  // nothing has come between
}

std::optional<Outcome> Match::finish_tuning(const AdminEdit& tuning) {
  if (tuning.base_ != scenario_) return std::nullopt;
  std::optional<Outcome> outcome = tuning.edit_ ? world_.commit(*tuning.edit_) : world_.apply(tuning.command_);
  if (outcome && !outcome->refusal && tuning.tuned_) scenario_ = tuning.tuned_;
  return outcome;
}

bool Match::adopt(const Scenario& fresh) {
  if (fresh.files != scenario_->files) return false;
  const Retune retune{to_data(fresh.definition)};
  // A script may count on the kinds and obstacles that it has made, which this would take away.
  if (rules_ && world_.definition().kinds.size() != scenario_->definition.kinds.size()) return false;
  if (rules_ && world_.definition().obstacles.size() != scenario_->definition.obstacles.size()) return false;
  if (world_.apply(retune).refusal) return false;
  take_scenario(fresh);
  return true;
}

std::string to_toml(const Scenario& scenario) { return to_toml(to_data(scenario.definition)); }

std::unique_ptr<Match> open_match(const std::string& scenario, const Execution& execution) {
  Scenario loaded = load_scenario(scenario);
  for (const std::string& warning : loaded.warnings) std::cerr << loaded.name << ": warning: " << warning << '\n';
  return std::make_unique<Match>(std::move(loaded), execution);
}

}  // namespace drover
