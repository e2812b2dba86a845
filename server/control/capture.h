// Copies a world into the plain values that clients are sent.
#pragma once

#include "common/wire/frame.h"
#include "common/wire/messages.h"
#include "server/sim/world.h"

namespace drover {

WorldInfo describe(const World& world);
std::vector<KindInfo> describe_kinds(const World& world);
std::vector<Obstacle> describe_open_doors(const World& world);
/// A zone with no colour gets grey.
ZoneInfo describe(const ZoneDefinition& zone);

/// Overwrites `frame` with the world as it is now.
void capture(const World& world, const Execution& execution, Frame& frame);

}  // namespace drover
