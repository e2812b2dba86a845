#include "server/sim/commands/staged_edit.h"

#include "server/sim/commands/edits.h"
#include "server/sim/commands/redefine.h"
#include "server/sim/state/definition_hash.h"

namespace drover {

StagedEdit::StagedEdit(const WorldState& state, std::shared_ptr<const Command> command)
    : command_(std::move(command)),
      base_(state.tables),
      arena_(state.arena),
      arena_changes_(state.arena_changes),
      shapes_(state.lasting.planner.shapes()) {}

void StagedEdit::prepare() {
  try {
    std::optional<Definition> definition = edited(base_->definition, *command_);
    if (!definition) throw std::logic_error("only a command that changes the definition can be staged");
    next_ = std::make_shared<Tables>(std::move(*definition));
    definition_hash_ = hash_settings(next_->definition);
    for (const float radius : Planner::radii_of(arena_, shapes_, next_->kinds)) {
      const auto has_grid = [radius](const Kind& kind) { return kind.plans() && kind.limits.radius == radius; };
      if (std::ranges::none_of(base_->kinds, has_grid))
        grids_.emplace_back(arena_, NavGrid::Layout::fitting(arena_, shapes_, radius), radius);
    }
  } catch (const DefinitionError& error) {
    refusal_ = error.what();
  }
}

std::optional<Outcome> StagedEdit::commit(WorldState& state) {
  const bool grids_are_stale = !grids_.empty() && state.arena_changes != arena_changes_;
  if (state.tables != base_ || grids_are_stale) return std::nullopt;
  if (refusal_) return Outcome{.refusal = refusal_};
  try {
    redefine(state, next_, std::move(grids_));
  } catch (const DefinitionError& error) {
    return Outcome{.refusal = error.what()};
  }
  state.caches.definition_hash = definition_hash_;
  return Outcome{};
}

}  // namespace drover
