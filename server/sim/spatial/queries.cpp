#include "server/sim/spatial/queries.h"

#include <algorithm>
#include <set>

#include "server/sim/definition/ranges.h"

namespace drover {
namespace {

/// Found by bisection, since the arena answers only whether a line is open.
float distance_to_wall(const Arena& arena, Vec2 from, Vec2 direction, float range) {
  if (arena.is_open(from, from + direction * range)) return kUnlimited;
  float open = 0;
  float shut = range;
  while (shut - open > 0.002F) {
    const float middle = (open + shut) / 2;
    if (arena.is_open(from, from + direction * middle)) {
      open = middle;
    } else {
      shut = middle;
    }
  }
  return open;
}

}  // namespace

bool Filter::passes(const QueryHit& candidate) const {
  const Allegiance& own = candidate.allegiance;
  if (candidate.id == except || own.team != team.value_or(own.team) || (owner != kNoAgent && own.owner != owner))
    return false;
  return groups.empty() ||
         is_in_any({candidate.id, candidate.kind, candidate.targetable ? own.team : kNoTeam}, groups, viewer);
}

std::vector<QueryHit> find_within(const SpatialQuery& query, const Box& box, Vec2 center, float radius,
                                  const Filter& filter) {
  std::vector<QueryHit> hits = query(box);
  std::erase_if(hits, [&](const QueryHit& candidate) {
    return !filter.passes(candidate) || !box.contains(candidate.position) ||
           distance(center, candidate.position) > radius;
  });
  std::ranges::sort(hits, {}, &QueryHit::id);
  return hits;
}

std::optional<QueryHit> find_nearest(const SpatialQuery& query, Vec2 point, float radius, const Filter& filter) {
  radius = std::min(radius, 8 * kMaxWorldSide);
  for (float reach = std::min(radius, 4.F);; reach = std::min(radius, reach * 3)) {
    const std::vector<QueryHit> hits = find_within(query, Box::around(point, reach), point, reach, filter);
    if (!hits.empty())
      return *std::ranges::min_element(
          hits, {}, [point](const QueryHit& candidate) { return distance(point, candidate.position); });
    if (reach == radius) return std::nullopt;
  }
}

RayHit cast_ray(const SpatialQuery& query, const Arena& arena, Vec2 from, Vec2 direction, float range,
                const Filter& filter) {
  range = std::min(range, 2 * kMaxWorldSide);
  const float to_wall = distance_to_wall(arena, from, direction, range);
  RayHit hit{.wall = to_wall < kUnlimited, .distance = std::min(range, to_wall)};
  for (const QueryHit& candidate : query(Box::spanning(from, from + direction * hit.distance))) {
    const Vec2 offset = candidate.position - from;
    const float half_chord_squared = square(candidate.radius) - square(cross(direction, offset));
    if (half_chord_squared < 0 || dot(direction, offset) < 0 || !filter.passes(candidate)) continue;
    const float entry = std::max(dot(direction, offset) - std::sqrt(half_chord_squared), 0.F);
    if (entry < hit.distance || (entry == hit.distance && candidate.id < hit.agent))
      hit = {.agent = candidate.id, .distance = entry};
  }
  hit.position = from + direction * hit.distance;
  return hit;
}

std::vector<AgentId> find_witnesses(std::span<const QueryHit> agents, Vec2 point, std::optional<float> view_radius) {
  std::set<Team> teams;
  std::set<AgentId> owners;
  for (const QueryHit& agent : agents) {
    if (view_radius || agent.sight == 0 || distance(agent.position, point) > agent.sight) continue;
    if (agent.allegiance.team != kNoTeam) {
      teams.insert(agent.allegiance.team);
    } else {
      owners.insert(agent.kind == kPlayerKind ? agent.id : agent.allegiance.owner);
    }
  }
  std::vector<AgentId> players;
  for (const QueryHit& agent : agents) {
    if (agent.kind != kPlayerKind) continue;
    const Team team = agent.allegiance.team;
    const bool is_shown = team != kNoTeam ? teams.contains(team) : owners.contains(agent.id);
    if (view_radius ? distance(agent.position, point) <= *view_radius : is_shown) players.push_back(agent.id);
  }
  std::ranges::sort(players);
  return players;
}

bool is_hidden_and_free(const SpatialQuery& query, const Arena& arena, std::span<const Body> players, Vec2 point,
                        const HidingPlace& wanted) {
  const auto sees = [&](const Body& player) {
    return distance(player.position, point) < wanted.distance + wanted.radius &&
           (!wanted.behind_walls || arena.is_open(player.position, point));
  };
  const auto overlaps = [&](const QueryHit& candidate) {
    return distance(candidate.position, point) < candidate.radius + wanted.radius;
  };
  const auto has_in_sight = [&](const QueryHit& agent) {
    const bool reveals = wanted.team ? agent.allegiance.team == *wanted.team
                                     : agent.kind == kPlayerKind || agent.allegiance != Allegiance{};
    return reveals && agent.sight > 0 && distance(agent.position, point) < agent.sight + wanted.radius;
  };
  return arena.is_clear(point, wanted.radius) && std::ranges::none_of(players, sees) &&
         std::ranges::none_of(query(Box::around(point, wanted.radius)), overlaps) &&
         (wanted.longest_sight == 0 ||
          std::ranges::none_of(query(Box::around(point, wanted.longest_sight + wanted.radius)), has_in_sight));
}

}  // namespace drover
