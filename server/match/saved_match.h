// A match as a checkpoint holds it: its world, its script's data, and the edits that have been made to its scenario.
#pragma once

#include "server/rules/saved_script.h"
#include "server/scenario/scenario.h"
#include "server/sim/saving/saved_world.h"

namespace drover {

/// Three versions of those tables of a scenario in which they differ. With the scenario's file as it is at a restore,
/// they give a three-way merge, so that what was edited in the game and what has been edited in the file both hold.
struct SavedEdits {
  Data original;  ///< As the file had them.
  Data tuned;     ///< With admins' edits.
  Data world;     ///< With the script's too.
  std::uint64_t tuning_id = 0;

  friend bool operator==(const SavedEdits&, const SavedEdits&) = default;
};

struct SavedMatch {
  std::string scenario;  ///< Its name, for a person.
  SavedEdits edits;
  SavedWorld world;
  std::optional<SavedScript> script;

  friend bool operator==(const SavedMatch&, const SavedMatch&) = default;
};

/// A quick copy of a match, which any thread may then convert. Filling it again reuses its memory.
struct MatchCopy {
  std::shared_ptr<const Scenario> scenario;
  std::shared_ptr<const Definition> world_definition;
  std::shared_ptr<StateCopy> state;
  std::optional<SavedScript> script;

  /// Call this once for each filling.
  SavedMatch to_saved();
};

/// Gives a fresh load of a scenario the saved tuning, and returns the definition for the restored world. Throws
/// DefinitionError if the edits do not fit the scenario, or it is another scenario altogether.
Definition restore_edits(const SavedMatch& saved, Scenario& scenario);

}  // namespace drover
