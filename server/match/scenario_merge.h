// Carries the changes in a scenario's file over to a running world, and keeps what a script has changed there.
#pragma once

#include "server/sim/commands/command.h"

namespace drover {

/// A three-way merge. `base` is the scenario that the world has been running, `world` is what a script has made of it,
/// and `fresh` is the file. Where the file differs from the base it wins, and elsewhere the world stays as it is.
///
/// Gives the obstacles of `fresh` their ids. Returns nothing if the difference calls for a new world.
std::optional<Retune> merge_scenarios(const Definition& base, const Definition& world, Definition& fresh);

}  // namespace drover
