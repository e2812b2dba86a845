// The commands that change a definition, as pure functions of it.
#pragma once

#include "server/sim/commands/command.h"

namespace drover {

/// The definition as the command leaves it, checked; or nothing, if the command is about agents.
/// Throws DefinitionError.
std::optional<Definition> edited(const Definition& definition, const Command& command);

/// An index into the definition's obstacles. Throws DefinitionError about `command`.
std::size_t index_of(const WhichObstacle& which, const Definition& definition, std::string_view command);

}  // namespace drover
