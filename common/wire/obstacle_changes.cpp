#include "common/wire/obstacle_changes.h"

#include <algorithm>
#include <unordered_map>

#include "common/wire/messages.h"

namespace drover {
namespace {

/// A moving circle is known by its track, and not by where it is now.
struct SameObstacle {
  bool operator()(const Obstacle* a, const Obstacle* b) const {
    if (a->shape != b->shape || a->radius != b->radius || a->moves() != b->moves()) return false;
    if (!a->moves()) return a->points == b->points;
    return a->track.speed == b->track.speed && a->track.start == b->track.start &&
           a->track.path.is_same_as(b->track.path);
  }
};

struct HashOfObstacle {
  std::size_t operator()(const Obstacle* obstacle) const {
    std::size_t hash = std::hash<float>()(obstacle->track.start);
    const auto add = [&](Vec2 point) {
      hash = (hash * 31 + std::hash<float>()(point.x)) * 31 + std::hash<float>()(point.y);
    };
    std::ranges::for_each(obstacle->moves() ? obstacle->track.path.points() : obstacle->points, add);
    return hash;
  }
};

}  // namespace

std::optional<v1::ObstacleChanges> changes_between(std::span<const Obstacle> before, std::span<const Obstacle> after,
                                                   std::size_t max_points) {
  // Usually one obstacle differs, and trimming the ends that are the same leaves only that one.
  const SameObstacle same;
  while (!before.empty() && !after.empty() && same(&before.back(), &after.back())) {
    before = before.first(before.size() - 1);
    after = after.first(after.size() - 1);
  }
  std::uint32_t first = 0;
  while (first < std::min(before.size(), after.size()) && same(&before[first], &after[first])) ++first;

  std::unordered_map<const Obstacle*, std::vector<std::uint32_t>, HashOfObstacle, SameObstacle> old_places;
  for (std::uint32_t i = first; i < before.size(); ++i) old_places[&before[i]].push_back(i);

  // Each new obstacle is matched with its first old copy that keeps the order. Old obstacles passed over are removed.
  v1::ObstacleChanges changes;
  std::size_t points = 0;
  std::uint32_t next_old = first;
  constexpr std::uint32_t kNone = ~0U;
  const auto old_place_of = [&](std::uint32_t i) {
    const std::vector<std::uint32_t>& places = old_places[&after[i]];
    const auto match = std::ranges::lower_bound(places, next_old);
    return match != places.end() ? *match : kNone;
  };
  // One that has jumped ahead of its successors is sent again, so that all those that it has passed are kept.
  const auto has_jumped_ahead = [&](std::uint32_t i, std::uint32_t match) {
    constexpr std::uint32_t kSuccessors = 32;
    for (std::uint32_t later = i + 1; match > next_old && later < after.size() && later <= i + kSuccessors; ++later) {
      if (old_place_of(later) < match) return true;
    }
    return false;
  };
  for (std::uint32_t i = first; i < after.size(); ++i) {
    const std::uint32_t match = old_place_of(i);
    if (match != kNone && !has_jumped_ahead(i, match)) {
      for (; next_old < match; ++next_old) changes.add_removed(next_old);
      ++next_old;
      continue;
    }
    points += after[i].points.size() + after[i].track.path.segments().size();
    if (points > max_points) return std::nullopt;
    v1::ObstacleChanges::Added& added = *changes.add_added();
    added.set_index(i);
    to_wire(after[i], *added.mutable_obstacle());
  }
  for (; next_old < before.size(); ++next_old) changes.add_removed(next_old);
  return changes;
}

std::optional<std::vector<Obstacle>> with_changes(std::span<const Obstacle> before,
                                                  const v1::ObstacleChanges& changes) {
  std::vector<Obstacle> after;
  after.reserve(before.size() + changes.added().size());
  auto removed = changes.removed().begin();
  auto added = changes.added().begin();
  for (std::uint32_t old = 0; old <= before.size(); ++old) {
    for (; added != changes.added().end() && added->index() == after.size(); ++added) {
      std::optional<Obstacle> obstacle = from_wire(added->obstacle());
      if (!obstacle) return std::nullopt;
      after.push_back(std::move(*obstacle));
    }
    if (old == before.size()) break;
    if (removed != changes.removed().end() && *removed == old) {
      ++removed;
    } else {
      after.push_back(before[old]);
    }
  }
  if (removed != changes.removed().end() || added != changes.added().end()) return std::nullopt;
  return after;
}

}  // namespace drover
