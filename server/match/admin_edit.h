// An admin's command on its way into a match, where it may change both the world and the scenario.
#pragma once

#include "server/scenario/scenario.h"

namespace drover {

/// `Match::begin_tuning` makes one, and `Match::finish_tuning` applies it. In between, any thread may prepare it.
class AdminEdit {
 public:
  AdminEdit(const World& world, std::shared_ptr<const Scenario> scenario, std::shared_ptr<const Command> command);

  /// Does the dear work, from copies that the match does not change.
  void prepare();

 private:
  friend class Match;

  std::shared_ptr<const Command> command_;
  std::shared_ptr<const Definition> world_definition_;
  std::shared_ptr<const Scenario> base_;
  std::shared_ptr<StagedEdit> edit_;       ///< Null unless the command changes the world's definition.
  std::shared_ptr<const Scenario> tuned_;  ///< Null if the scenario stays as it is.
};

}  // namespace drover
