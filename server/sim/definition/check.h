// The one place where definitions are checked, whether they come from a file, a command or a program.
#pragma once

#include "common/data/error.h"
#include "server/sim/definition/names.h"

namespace drover {

/// Checks every value and resolves every reference. Throws DefinitionError for the first fault.
void check(Definition& definition);

/// The same for one spawn or obstacle that is added to a checked definition. Errors start with `key`.
void check(SpawnDefinition& spawn, const Names& names, const Definition& definition, const std::string& key);
void check(ObstacleDefinition& obstacle, const Names& names, const std::string& key);

}  // namespace drover
