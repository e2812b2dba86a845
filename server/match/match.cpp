#include "server/match/match.h"

#include <iostream>

#include "common/data/error.h"
#include "server/scenario/toml.h"
#include "server/sim/commands/edits.h"
#include "server/sim/definition/writer.h"

namespace drover {
namespace {

/// Turns an index into the world's obstacles into a way to name the same obstacle in the scenario. The two lists differ
/// once a script has added or removed an obstacle. If the scenario lacks the obstacle, the index is left out of range.
void refer_to_scenario(WhichObstacle& which, const Definition& world, const Definition& scenario) {
  if (!which.index || *which.index < 0 || *which.index >= std::ssize(world.obstacles)) return;
  const ObstacleDefinition& meant = world.obstacles[*which.index];
  if (meant.name.empty()) {
    which.index = std::ranges::find(scenario.obstacles, meant.id, &ObstacleDefinition::id) - scenario.obstacles.begin();
  } else {
    which = {.name = meant.name};
  }
}

}  // namespace

Match::Match(Scenario scenario, const Execution& execution)
    : scenario_(std::move(scenario)), world_(make_world(scenario_, execution)) {
  scenario_.definition.obstacles = world_.definition().obstacles;  // for the ids that the world has given them
  if (scenario_.definition.world.rules.empty()) return;
  try {
    rules_.emplace(world_, script_name(scenario_), scenario_.script);
  } catch (const RulesError& error) {
    throw ScenarioError(error.what());
  }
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

Outcome Match::tune(const Command& command) {
  Command same = command;
  if (auto* move = std::get_if<MoveObstacle>(&same))
    refer_to_scenario(move->which, world_.definition(), scenario_.definition);
  if (auto* remove = std::get_if<RemoveObstacle>(&same))
    refer_to_scenario(remove->which, world_.definition(), scenario_.definition);
  // An obstacle that is added to both then gets the same id in both.
  scenario_.definition.last_obstacle_id = world_.definition().last_obstacle_id;
  Outcome outcome = world_.apply(command);
  if (outcome.refusal) return outcome;
  try {
    if (std::optional<Definition> tuned = edited(scenario_.definition, same)) scenario_.definition = std::move(*tuned);
  } catch (const DefinitionError&) {
    return outcome;  // the command was about something that a script has made
  }
  return outcome;
}

bool Match::adopt(const Scenario& fresh) {
  if (fresh.files != scenario_.files) return false;
  const Retune retune{to_data(fresh.definition)};
  // A script may count on the kinds and obstacles that it has made, which this would take away.
  if (rules_ && world_.definition().kinds.size() != scenario_.definition.kinds.size()) return false;
  if (rules_ && world_.definition().obstacles.size() != scenario_.definition.obstacles.size()) return false;
  if (world_.apply(retune).refusal) return false;
  scenario_ = fresh;
  scenario_.definition.obstacles = world_.definition().obstacles;  // for their ids
  return true;
}

std::string Match::toml() const { return to_toml(to_data(scenario_.definition)); }

std::unique_ptr<Match> open_match(const std::string& scenario, const Execution& execution) {
  Scenario loaded = load_scenario(scenario);
  for (const std::string& warning : loaded.warnings) std::cerr << loaded.name << ": warning: " << warning << '\n';
  return std::make_unique<Match>(std::move(loaded), execution);
}

}  // namespace drover
