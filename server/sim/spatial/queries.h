// Questions about where agents are, asked between ticks. The answers can come from the world as it is now, or as a
// player saw it.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "common/geometry/arena.h"
#include "server/sim/core/agent.h"
#include "server/sim/definition/definition.h"

namespace drover {

struct QueryHit {
  AgentId id = kNoAgent;
  KindId kind = 0;
  Vec2 position;
  float radius = 0;
  float sight = 0;
  bool targetable = true;
  Allegiance allegiance;

  static QueryHit of(AgentId id, KindId kind, const KindDefinition& settings, Vec2 position, Allegiance allegiance) {
    return {id, kind, position, settings.radius, settings.sight, settings.targetable, allegiance};
  }
};

/// Returns at least the agents whose bodies reach into a box, in any order.
using SpatialQuery = std::function<std::vector<QueryHit>(const Box&)>;

/// Which agents a query is about.
struct Filter {
  std::vector<Reference> groups;  ///< Empty for all.
  AgentId except = kNoAgent;
  Allegiance viewer;  ///< Whose enemies, allies and owner the groups mean.
  std::optional<Team> team;
  AgentId owner = kNoAgent;  ///< If set, only the agents that this player owns.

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

/// The players among `agents` who are shown a point, by rising id. Without a `view_radius` there is fog, and a player
/// sees all that its team sees. One with no team sees for itself and through the agents that it owns.
std::vector<AgentId> find_witnesses(std::span<const QueryHit> agents, Vec2 point, std::optional<float> view_radius);

struct HidingPlace {
  float radius = 1;           ///< How much room is needed.
  float distance = 0;         ///< How far players see.
  bool behind_walls = false;  ///< Whether a nearer place will do, when a wall hides it.
  float longest_sight = 0;  ///< Of any kind, under fog. No player, or agent with a team or an owner, may see the place.
  std::optional<Team> team;  ///< If set, only the sight of this team's agents counts.
};

bool is_hidden_and_free(const SpatialQuery& query, const Arena& arena, std::span<const Body> players, Vec2 point,
                        const HidingPlace& wanted);

}  // namespace drover
