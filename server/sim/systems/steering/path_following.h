// Following a path, in order and to its end.
#pragma once

#include "common/geometry/arena.h"
#include "server/sim/core/components.h"
#include "server/sim/systems/steering/steering.h"

namespace drover {

/// Seeks a point ahead on the current segment, slowing for corners, and advances `progress`. `pace` scales the
/// agent's speed. In a crowd not all can touch a corner, so it is enough to draw level with it within `crowd_room`.
///
/// The point never lies past a corner, so a hairpin cannot trap the agent. Only the current segment is projected on,
/// so a nearby branch cannot capture the agent. Stretches where its body does not fit are aimed past.
Steering follow_path(Self self, const Path& path, const Arena& arena, float tolerance, float pace, float crowd_room,
                     PathProgress& progress);

/// Like `follow_path`, but the agent stops at the end of each segment, and stands there for `pause_s`.
Steering follow_path_with_pauses(Self self, const Path& path, const Arena& arena, float tolerance, float pace,
                                 float crowd_room, float pause_s, PathProgress& progress);

/// A guide's pace, from 0 to 1: the guide slows as its companion falls behind, and stops at
/// `wait_distance` or when it has no companion.
float guiding_pace(const Self& guide, const std::optional<Body>& companion, const Path& path,
                   const PathProgress& progress, float wait_distance);

}  // namespace drover
