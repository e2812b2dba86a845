// An edit of the definition whose dear part is done on another thread, while the world ticks on.
//
// The edit starts from the world's tables, which never change, and from a copy of its arena. `prepare` works out the
// next tables from those alone. `commit` then swaps the tables in, unless something else has edited the world
// meanwhile. The world ends up with the same bits as if it had applied the command in one go, at the time of the
// commit.
#pragma once

#include "server/sim/commands/command.h"
#include "server/sim/state/world_state.h"

namespace drover {

class StagedEdit {
 public:
  /// Takes a command that changes the definition.
  StagedEdit(const WorldState& state, std::shared_ptr<const Command> command);

  /// Any thread may call this.
  void prepare();
  /// Returns nothing, and changes nothing, if the world's definition is no longer the one that the edit started from.
  std::optional<Outcome> commit(WorldState& state);

  [[nodiscard]] const std::shared_ptr<const Command>& command() const { return command_; }

 private:
  std::shared_ptr<const Command> command_;
  std::shared_ptr<const Tables> base_;
  Arena arena_;
  std::uint64_t arena_changes_;
  Box shapes_;

  std::optional<std::string> refusal_;
  std::shared_ptr<const Tables> next_;
  std::uint64_t definition_hash_ = 0;
  std::vector<NavGrid> grids_;  ///< For the radii that navigate in the next tables and not in the base.
};

}  // namespace drover
