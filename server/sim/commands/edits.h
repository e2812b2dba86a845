// The commands that change a definition, as pure functions from one definition to the next.
#pragma once

#include "server/sim/commands/command.h"

namespace drover {

/// The checked definition that the command leaves, or nothing if the command changes only the world's state.
/// Throws DefinitionError.
std::optional<Definition> edited(const Definition& definition, const Command& command);

/// An index into the definition's obstacles. Throws DefinitionError about `command`.
std::size_t index_of(const WhichObstacle& which, const Definition& definition, std::string_view command);

}  // namespace drover
