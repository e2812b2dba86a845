#include "server/match/saved_match.h"

#include "common/data/error.h"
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

/// `fresh` with some of its tables replaced. The result is not checked, since only what is merged from it must be
/// valid.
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

/// The names of the kinds that the scenario's file had when the match was saved.
std::set<std::string> list_original_kinds(const SavedMatch& saved) {
  std::set<std::string> names;
  if (saved.edits.world.find("kinds") == nullptr) {
    for (std::size_t i = 1; i < saved.world.kinds.size(); ++i) names.insert(saved.world.kinds[i].name);
    return names;
  }
  const Data* kinds = saved.edits.original.find("kinds");
  if (const auto* entries = kinds != nullptr ? kinds->as<Data::Table>() : nullptr) {
    for (const Entry& entry : *entries) names.insert(entry.key);
  }
  return names;
}

/// With no kind in common, the server has most likely been given the wrong scenario, and going on would wipe the world.
void require_a_kind_in_common(const SavedMatch& saved, const Definition& fresh) {
  const std::set<std::string> names = list_original_kinds(saved);
  const auto is_shared = [&](const KindDefinition& kind) { return names.contains(kind.name); };
  if (names.empty() || std::ranges::any_of(fresh.kinds, is_shared)) return;
  throw DefinitionError("the scenario", "has none of that world's kinds, such as " + in_quotes(*names.begin()));
}

}  // namespace

SavedMatch MatchCopy::to_saved() {
  const std::shared_ptr<const Scenario> own = std::move(scenario);
  const std::shared_ptr<const Definition> world = std::move(world_definition);
  const Definition& original = own->tuning.original ? *own->tuning.original : own->definition;
  SavedMatch saved{own->name, edits_between(original, own->definition, *world), World::to_saved(*state),
                   std::move(script)};
  if (own->tuning.changes_anything()) saved.edits.tuning_id = own->tuning.id;
  return saved;
}

Definition restore_edits(const SavedMatch& saved, Scenario& scenario) {
  require_a_kind_in_common(saved, scenario.definition);
  const SavedEdits& edits = saved.edits;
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
