// Questions about where agents are, asked between ticks. The answers can come from the world as it is now, or as a
// player saw it.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "common/geometry/arena.h"
#include "server/sim/core/agent.h"

namespace drover {

struct QueryHit {
  AgentId id = kNoAgent;
  KindId kind = 0;
  Vec2 position;
  float radius = 0;
};

/// Returns at least the agents whose bodies reach into a box, in any order.
using SpatialQuery = std::function<std::vector<QueryHit>(const Box&)>;

/// Which agents a query is about.
struct Filter {
  std::vector<KindId> kinds;  ///< Empty for all.
  AgentId except = kNoAgent;

  [[nodiscard]] bool passes(const QueryHit& candidate) const;
};

/// The agents whose centres are in the box and within `radius` of `center`, by rising id.
std::vector<QueryHit> find_within(const SpatialQuery& query, const Box& box, Vec2 center, float radius,
                                  const Filter& filter);

/// A tie goes to the lower id.
std::optional<QueryHit> find_nearest(const SpatialQuery& query, Vec2 point, float radius, const Filter& filter);

struct RayHit {
  AgentId agent = kNoAgent;  ///< kNoAgent if the ray met a wall or nothing.
  bool wall = false;
  Vec2 position;
  float distance = 0;
};

/// The first body or wall along a unit `direction`.
RayHit cast_ray(const SpatialQuery& query, const Arena& arena, Vec2 from, Vec2 direction, float range,
                const Filter& filter);

struct HidingPlace {
  float radius = 1;           ///< How much room is needed.
  float distance = 0;         ///< How far players see.
  bool behind_walls = false;  ///< Whether a nearer place will do, when a wall hides it.
};

bool is_hidden_and_free(const SpatialQuery& query, const Arena& arena, std::span<const Body> players, Vec2 point,
                        const HidingPlace& wanted);

}  // namespace drover
