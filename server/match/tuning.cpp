#include "server/match/tuning.h"

#include <chrono>

#include "common/data/error.h"
#include "server/match/scenario_merge.h"
#include "server/sim/definition/check.h"
#include "server/sim/definition/reader.h"
#include "server/sim/state/definition_hash.h"

namespace drover {

Scenario tuned(Scenario scenario, Definition definition) {
  ScenarioTuning& tuning = scenario.tuning;
  if (!tuning.original) {
    tuning.original = std::make_shared<Definition>(std::move(scenario.definition));
    tuning.id = static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
    tuning.original_digest = hash_settings(*tuning.original);
  }
  tuning.digest = hash_settings(definition);
  scenario.definition = std::move(definition);
  return scenario;
}

Definition with_changes(const Definition& original, const Definition& changed, const Definition& fresh) {
  Definition result = read_definition(merge_settings(original, changed, fresh), map_of(fresh));
  result.obstacles = merge_obstacles(original, changed, fresh);
  check(result);
  return result;
}

Scenario keep_tuning(const Scenario& current, Scenario fresh) {
  if (!current.tuning.original || fresh.name != current.name || fresh.text != current.text) return fresh;
  try {
    Definition definition = with_changes(*current.tuning.original, current.definition, fresh.definition);
    fresh = tuned(std::move(fresh), std::move(definition));
    fresh.tuning.id = current.tuning.id;
  } catch (const DefinitionError&) {
    return fresh;
  }
  return fresh;
}

bool loses_tuning(const Scenario& current, const Scenario& next) {
  if (!current.tuning.changes_anything() || current.tuning.id == next.tuning.id) return false;
  return current.tuning.digest != hash_settings(next.definition);
}

}  // namespace drover
