// A fresh load of a match's own file, on its way into the running match.
#pragma once

#include "server/scenario/scenario.h"

namespace drover {

/// `Match::begin_reload` makes one, and `Match::finish_reload` applies it. In between, any thread may prepare it.
class ScenarioReload {
 public:
  /// `can_restore` is whether the fresh script has `on_restore`.
  ScenarioReload(const World& world, std::shared_ptr<const Scenario> base, std::shared_ptr<const Scenario> fresh,
                 bool can_restore);

  /// Does the dear work, from copies that the match does not change.
  void prepare();

 private:
  friend class Match;

  std::shared_ptr<const Definition> world_definition_;
  std::shared_ptr<const Scenario> base_;
  std::shared_ptr<const Scenario> fresh_;
  bool can_restore_;
  std::shared_ptr<Command> command_;  ///< The edit is staged with this, and `prepare` then fills it in.
  std::shared_ptr<StagedEdit> edit_;
  bool changes_script_ = false;               ///< Or one of its modules.
  std::shared_ptr<const Scenario> numbered_;  ///< The fresh scenario with its ids. Null if it needs a new world.
};

}  // namespace drover
