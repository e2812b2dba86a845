// Carries the changes in a scenario's file over to a running world, and keeps what a script has changed there.
#pragma once

#include "server/sim/commands/command.h"

namespace drover {

/// A three-way merge. `base` is the scenario that the world has been running, `world` is what a script has made of it,
/// and `fresh` is the file. Where the file differs from the base it wins, and elsewhere the world stays as it is.
///
/// Gives the obstacles of `fresh` their ids. Returns nothing if the difference calls for a new world.
std::optional<Retune> merge_scenarios(const Definition& base, const Definition& world, Definition& fresh);

/// Gives each of the scenario's obstacles the id of the world's obstacle with the same name or shape. Any other gets an
/// id that the world will not reach.
void share_obstacle_ids(const Definition& world, Definition& scenario);

// The same merge in two halves, for a world that is yet to be made. The obstacles are matched by name or shape, and
// not by id.
Data merge_settings(const Definition& base, const Definition& world, const Definition& fresh);
std::vector<ObstacleDefinition> merge_obstacles(Definition base, Definition world, Definition fresh);

}  // namespace drover
