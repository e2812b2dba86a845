// Questions about where agents are, asked between ticks of the world as it is or as a player saw it.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "common/geometry/arena.h"
#include "common/geometry/point_grid.h"
#include "server/sim/core/agents.h"

namespace drover {

struct QueryHit {
  AgentId id = kNoAgent;
  KindId kind = 0;
  Vec2 position;
  float radius = 0;
};

/// Gives at least the agents whose bodies reach into a box, in any order.
using SpatialQuery = std::function<std::vector<QueryHit>(const Box&)>;

/// Which agents a query is about.
struct Filter {
  std::vector<KindId> kinds;  ///< Empty for all.
  AgentId except = kNoAgent;

  [[nodiscard]] bool passes(const QueryHit& spot) const;
};

/// Those whose centres are in the box and within `radius` of `center`, by rising id.
std::vector<QueryHit> find_within(const SpatialQuery& spatial_query, const Box& box, Vec2 center, float radius,
                                  const Filter& filter);

/// Of two as near, the lower id.
std::optional<QueryHit> find_nearest(const SpatialQuery& spatial_query, Vec2 point, float radius, const Filter& filter);

struct RayHit {
  AgentId agent = kNoAgent;  ///< Nobody, if the ray met a wall or nothing.
  bool wall = false;
  Vec2 position;
  float distance = 0;
};

/// The first body or wall along a unit `direction`.
RayHit cast_ray(const SpatialQuery& spatial_query, const Arena& arena, Vec2 from, Vec2 direction, float range,
                const Filter& filter);

struct HidingPlace {
  float radius = 1;           ///< Of the room that is wanted.
  float distance = 0;         ///< Players see no further than this.
  bool behind_walls = false;  ///< Whether a nearer place will do, if a wall hides it.
};

bool is_hidden_and_free(const SpatialQuery& spatial_query, const Arena& arena, std::span<const Body> players,
                        Vec2 point, const HidingPlace& wanted);

/// Finds NPCs by place between ticks, when the tick's own grid is out of date.
class QueryIndex {
 public:
  /// Call when many have moved.
  void outdate() { current_ = false; }
  /// Call when one has appeared or moved.
  void add(Slot slot);

  /// The rows of the NPCs whose centres are in `box`, each once.
  std::vector<Row> find(const Agents& agents, const Box& box);

 private:
  bool current_ = false;
  PointGrid grid_;
  std::vector<Slot> slots_;   ///< In the grid's order.
  std::vector<Slot> strays_;  ///< Not where the grid has them.
};

}  // namespace drover
