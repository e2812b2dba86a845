// The difference between two lists of obstacles, so that a door costs a client one obstacle and not the whole level.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/geometry/obstacle.h"
#include "drover/v1/world.pb.h"

namespace drover {

/// The changes that turn `before` into `after`, in linear time. Returns nothing if the added obstacles have more than
/// `max_points` points. A circle that has only moved along its track has not changed.
std::optional<v1::ObstacleChanges> changes_between(std::span<const Obstacle> before, std::span<const Obstacle> after,
                                                   std::size_t max_points);

/// Returns nothing if an index is out of range or out of order, or an obstacle is invalid.
std::optional<std::vector<Obstacle>> with_changes(std::span<const Obstacle> before, const v1::ObstacleChanges& changes);

}  // namespace drover
