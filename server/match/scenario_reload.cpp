#include "server/match/scenario_reload.h"

#include "server/match/scenario_merge.h"
#include "server/sim/state/definition_hash.h"

namespace drover {

ScenarioReload::ScenarioReload(const World& world, std::shared_ptr<const Scenario> base,
                               std::shared_ptr<const Scenario> fresh, bool can_restore)
    : world_definition_(world.share_definition()),
      base_(std::move(base)),
      fresh_(std::move(fresh)),
      can_restore_(can_restore),
      command_(std::make_shared<Command>(Retune{})),
      edit_(world.stage(command_)) {}

void ScenarioReload::prepare() {
  if (fresh_->name != base_->name || hash_map(fresh_->definition) != hash_map(base_->definition)) return;
  changes_script_ = fresh_->script != base_->script || fresh_->modules != base_->modules;
  Scenario numbered = *fresh_;
  std::optional<Retune> retune = merge_scenarios(base_->definition, *world_definition_, numbered.definition);
  if (!retune) return;
  *command_ = std::move(*retune);
  World::prepare(*edit_);
  numbered_ = std::make_shared<Scenario>(std::move(numbered));
}

}  // namespace drover
