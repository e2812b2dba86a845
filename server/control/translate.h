// Converts protobuf's commands to the world's own. A message's fields are the command's keys, so the conversion needs
// no list of commands.
#pragma once

#include "drover/v1/command.pb.h"
#include "server/sim/commands/command.h"

namespace drover {

/// The name of the field that is set, such as "set_goal". Throws DefinitionError if none is.
std::string name_of(const v1::Command& command);

/// For a command that changes the world. Throws DefinitionError.
Command from_wire(const v1::Command& command, const Places* places);

void to_wire(const Data& data, google::protobuf::Value& out);

}  // namespace drover
