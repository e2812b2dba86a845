// The commands that change a definition, as pure functions from one definition to the next.
#pragma once

#include "server/sim/commands/command.h"
#include "server/sim/definition/names.h"

namespace drover {

/// The checked definition that the command leaves, or nothing if the command changes only the world's state.
/// Throws DefinitionError.
std::optional<Definition> edited(const Definition& definition, const Command& command);

/// The checked obstacle, with its id, that the command adds. Throws DefinitionError.
ObstacleDefinition added_obstacle(const AddObstacle& command, const Definition& definition, const Names& names);
/// One of the definition's obstacles, moved and checked. Throws DefinitionError.
ObstacleDefinition moved_obstacle(std::size_t index, Vec2 by, const Definition& definition, const Names& names);

/// An index into the definition's obstacles. Throws DefinitionError about `command`.
std::size_t index_of(const WhichObstacle& which, const Definition& definition, std::string_view command);

}  // namespace drover
