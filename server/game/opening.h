// Opens the match that a server starts with: a new one, or the one in its state file.
#pragma once

#include "server/game/live_game.h"

namespace drover {

/// Loads what an admin's `load_scenario` names, reading nothing outside `folder`.
Scenario load_for_admin(const std::shared_ptr<const v1::LoadScenario>& load, const std::filesystem::path& folder,
                        const Files::Observer& observer);

struct StateOptions {
  std::string file;  ///< Empty for none.
  Duration interval = std::chrono::seconds(30);
  std::string program_version;
};

/// Fills in the store, the checkpointer and the loaded scenario of `settings`, whose other members must be set. Throws
/// StateError or ScenarioError, and has then written nothing.
std::unique_ptr<Match> open_saved_match(Scenario own, const StateOptions& options, const Execution& execution,
                                        GameSettings& settings);

}  // namespace drover
