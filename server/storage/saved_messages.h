// Converts a saved match to and from the protobuf messages in which files hold it.
#pragma once

#include "drover/v1/state.pb.h"
#include "server/match/saved_match.h"

namespace drover {

void to_message(const SavedWorld& world, v1::SavedWorld& out);
SavedWorld from_message(const v1::SavedWorld& message);

/// Sets only the fields that a SavedMatch has.
void to_message(const SavedMatch& match, v1::Checkpoint& out);
SavedMatch from_message(const v1::Checkpoint& message);

}  // namespace drover
