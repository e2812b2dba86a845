#include "server/match/saved_match.h"

#include "server/match/tuning.h"
#include "server/sim/definition/reader.h"
#include "server/sim/definition/writer.h"

namespace drover {
namespace {

/// The tables of a scenario that a command can change.
constexpr std::array kEditableTables{"player", "kinds", "obstacles", "paths", "fields"};

SavedEdits edits_between(const Definition& original, const Definition& tuned, const Definition& world) {
  const std::array versions{to_data(original), to_data(tuned), to_data(world)};
  std::array<Data, 3> kept;
  for (const char* key : kEditableTables) {
    std::array<Data, 3> tables;
    for (std::size_t i = 0; i < versions.size(); ++i) {
      if (const Data* table = versions.at(i).find(key)) tables.at(i) = *table;
    }
    if (tables[0] == tables[1] && tables[0] == tables[2]) continue;
    for (std::size_t i = 0; i < versions.size(); ++i) kept.at(i).add(key, std::move(tables.at(i)));
  }
  return {std::move(kept[0]), std::move(kept[1]), std::move(kept[2])};
}

/// `fresh` with some of its tables replaced. The result is not checked, since only what is merged from it must be valid.
Definition with_tables(const Definition& fresh, const Data& tables) {
  Data scenario = to_data(fresh);
  if (const auto* entries = tables.as<Data::Table>()) {
    for (const Entry& entry : *entries) {
      scenario.erase(entry.key);
      if (!entry.data.is_null()) scenario.add(entry.key, entry.data);
    }
  }
  return read_definition(scenario, map_of(fresh));
}

}  // namespace

SavedMatch MatchCopy::to_saved() {
  const std::shared_ptr<const Scenario> own = std::move(scenario);
  const std::shared_ptr<const Definition> world = std::move(world_definition);
  const Definition& original = own->tuning.original ? *own->tuning.original : own->definition;
  SavedMatch saved{own->name, edits_between(original, own->definition, *world), World::to_saved(*state), std::move(script)};
  if (own->tuning.changes_anything()) saved.edits.tuning_id = own->tuning.id;
  return saved;
}

Definition restore_edits(const SavedEdits& edits, Scenario& scenario) {
  if (edits.original.is_null()) return scenario.definition;
  const Definition fresh = scenario.definition;
  const Definition original = with_tables(fresh, edits.original);
  if (edits.tuned != edits.original) {
    scenario = tuned(std::move(scenario), with_changes(original, with_tables(fresh, edits.tuned), fresh));
    scenario.tuning.id = edits.tuning_id;
  }
  return with_changes(original, with_tables(fresh, edits.world), fresh);
}

}  // namespace drover
