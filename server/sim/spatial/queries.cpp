#include "server/sim/spatial/queries.h"

#include <algorithm>

#include "server/sim/definition/ranges.h"

namespace drover {
namespace {

/// By halving, since the arena answers only whether a line is open.
float distance_to_wall(const Arena& arena, Vec2 from, Vec2 direction, float range) {
  if (arena.is_open(from, from + direction * range)) return kUnlimited;
  float open = 0;
  for (float shut = range; shut - open > 0.002F;) {
    const float middle = (open + shut) / 2;
    (arena.is_open(from, from + direction * middle) ? open : shut) = middle;
  }
  return open;
}

}  // namespace

bool Filter::passes(const QueryHit& spot) const {
  return spot.id != except && (kinds.empty() || std::ranges::count(kinds, spot.kind) > 0);
}

std::vector<QueryHit> find_within(const SpatialQuery& spatial_query, const Box& box, Vec2 center, float radius,
                                  const Filter& filter) {
  std::vector<QueryHit> spots = spatial_query(box);
  std::erase_if(spots, [&](const QueryHit& spot) {
    return !filter.passes(spot) || !box.contains(spot.position) || distance(center, spot.position) > radius;
  });
  std::ranges::sort(spots, {}, &QueryHit::id);
  return spots;
}

std::optional<QueryHit> find_nearest(const SpatialQuery& spatial_query, Vec2 point, float radius,
                                     const Filter& filter) {
  radius = std::min(radius, 8 * kMaxWorldSide);
  for (float reach = std::min(radius, 4.F);; reach = std::min(radius, reach * 3)) {
    const std::vector<QueryHit> spots = find_within(spatial_query, Box::around(point, reach), point, reach, filter);
    if (!spots.empty())
      return *std::ranges::min_element(spots, {},
                                       [point](const QueryHit& spot) { return distance(point, spot.position); });
    if (reach == radius) return std::nullopt;
  }
}

RayHit cast_ray(const SpatialQuery& spatial_query, const Arena& arena, Vec2 from, Vec2 direction, float range,
                const Filter& filter) {
  range = std::min(range, 2 * kMaxWorldSide);
  const float to_wall = distance_to_wall(arena, from, direction, range);
  RayHit hit{.wall = to_wall < kUnlimited, .distance = std::min(range, to_wall)};
  for (const QueryHit& spot : spatial_query(Box::spanning(from, from + direction * hit.distance))) {
    const Vec2 offset = spot.position - from;
    const float half_chord_squared = square(spot.radius) - square(cross(direction, offset));
    if (half_chord_squared < 0 || dot(direction, offset) < 0 || !filter.passes(spot)) continue;
    const float entry = std::max(dot(direction, offset) - std::sqrt(half_chord_squared), 0.F);
    if (entry < hit.distance || (entry == hit.distance && spot.id < hit.agent))
      hit = {.agent = spot.id, .distance = entry};
  }
  hit.position = from + direction * hit.distance;
  return hit;
}

bool is_hidden_and_free(const SpatialQuery& spatial_query, const Arena& arena, std::span<const Body> players,
                        Vec2 point, const HidingPlace& wanted) {
  const auto sees = [&](const Body& player) {
    return distance(player.position, point) < wanted.distance + wanted.radius &&
           (!wanted.behind_walls || arena.is_open(player.position, point));
  };
  const auto overlaps = [&](const QueryHit& spot) {
    return distance(spot.position, point) < spot.radius + wanted.radius;
  };
  return arena.is_clear(point, wanted.radius) && std::ranges::none_of(players, sees) &&
         std::ranges::none_of(spatial_query(Box::around(point, wanted.radius)), overlaps);
}

void QueryIndex::add(Slot slot) {
  constexpr std::size_t kMaxStrays = 256;
  if (current_) strays_.push_back(slot);
  if (strays_.size() > kMaxStrays) outdate();
}

std::vector<Row> QueryIndex::find(const Agents& agents, const Box& box) {
  if (!std::exchange(current_, true)) {
    grid_.build(agents.now.x, agents.now.y);
    slots_.resize(agents.size());
    std::ranges::transform(grid_.order(), slots_.begin(), [&](Row row) { return agents.tags[row].slot; });
    strays_.clear();
  }
  std::vector<Row> rows;
  const auto offer = [&](Slot slot) {
    if (!agents.is_taken(slot)) return;
    const Row row = agents.row_of(slot);
    if (agents.tags[row].kind != kPlayerKind && box.contains(agents.now.position(row))) rows.push_back(row);
  };
  grid_.for_each_run(box, [&](PointGrid::Run run) {
    std::ranges::for_each(std::span(slots_).subspan(run.begin, run.end - run.begin), offer);
  });
  if (strays_.empty()) return rows;
  std::ranges::for_each(strays_, offer);
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());  // NOLINT(modernize-use-ranges): clang 14 cannot
  return rows;
}

}  // namespace drover
