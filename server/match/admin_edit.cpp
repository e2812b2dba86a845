#include "server/match/admin_edit.h"

#include "common/data/error.h"
#include "server/match/tuning.h"
#include "server/sim/commands/edits.h"

namespace drover {
namespace {

/// Turns an index into the world's obstacles into a way to name the same obstacle in the scenario. The two lists differ
/// once a script has added or removed an obstacle. If the scenario lacks the obstacle, the index is left out of range.
void refer_to_scenario(WhichObstacle& which, const Definition& world, const Definition& scenario) {
  if (!which.index || *which.index < 0 || *which.index >= std::ssize(world.obstacles)) return;
  const ObstacleDefinition& meant = world.obstacles[*which.index];
  if (meant.name.empty()) {
    which.index = std::ranges::find(scenario.obstacles, meant.id, &ObstacleDefinition::id) - scenario.obstacles.begin();
  } else {
    which = {.name = meant.name};
  }
}

}  // namespace

AdminEdit::AdminEdit(const World& world, std::shared_ptr<const Scenario> scenario,
                     std::shared_ptr<const Command> command)
    : command_(std::move(command)), world_definition_(world.share_definition()), base_(std::move(scenario)) {
  if (traits_of(*command_).changes == Changes::kDefinition) edit_ = world.stage(command_);
}

void AdminEdit::prepare() {
  if (edit_) World::prepare(*edit_);
  if (traits_of(*command_).changes == Changes::kState) return;
  Command same = *command_;
  if (auto* move = std::get_if<MoveObstacle>(&same))
    refer_to_scenario(move->which, *world_definition_, base_->definition);
  if (auto* remove = std::get_if<RemoveObstacle>(&same))
    refer_to_scenario(remove->which, *world_definition_, base_->definition);
  Scenario scenario = *base_;
  // An obstacle that is added to both then gets the same id in both.
  scenario.definition.last_obstacle_id = world_definition_->last_obstacle_id;
  try {
    std::optional<Definition> definition = edited(scenario.definition, same);
    if (definition) tuned_ = std::make_shared<Scenario>(tuned(std::move(scenario), std::move(*definition)));
  } catch (const DefinitionError&) {
    tuned_ = nullptr;  // the command is about something that a script has made, or the world will refuse it too
  }
}

}  // namespace drover
