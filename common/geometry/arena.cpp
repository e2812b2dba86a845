// The swept slide, and the arena's other queries.
//
// Every wall, edge, tile face and circle is a capsule, so moving a disc needs only one test: when does it first touch a
// capsule? A move is split into legs. Each leg repeats three steps, at most `kMaxTurns` times: find the earliest touch
// along the move, advance to it, and remove from the remaining move its component into that wall. If two walls deflect
// the disc into each other, it is in a corner and stops.
//
// Touches are found with the radius less `kSkin`, but the disc stops at its full radius. A disc that rests on a wall
// therefore does not touch that wall as it slides along, despite rounding.
//
// Invariants:
// - The disc moves only along segments that have been swept, so no speed takes it through a wall.
// - A disc that is found deeper than the skin may move out, but never further in.
// - Capsules are visited in a fixed order, so arenas that were made alike give bit-identical results. Prediction relies
//   on this. After edits the order differs from a fresh arena's, which can show only when two walls are hit at once.
#include "common/geometry/arena.h"

#include <utility>

#include "common/geometry/trigonometry.h"

namespace drover {
namespace {

/// A long move is split into legs of at most this many metres, which keeps each search of the index local.
constexpr float kMaxLegMetres = 8;
/// A leg ends after this many hits, since the body must then be in a corner.
constexpr int kMaxTurns = 6;

float wrap_coordinate(float value, float side) {
  if (value >= 0 && value < side) return value;
  const float wrapped = value - side * std::floor(value / side);
  return wrapped >= 0 && wrapped < side ? wrapped : 0;
}

Vec2 without_part_into(Vec2 v, Vec2 normal) { return v - normal * std::min(dot(v, normal), 0.F); }

std::vector<Capsule> border_of(Vec2 size, Edges edges) {
  std::vector<Capsule> capsules;
  const Obstacle border{.shape = Obstacle::Shape::kPolygon, .points = {{0, 0}, {size.x, 0}, size, {0, size.y}}};
  if (edges == Edges::kWall) border.add_outline(Arena::kEdge, capsules);
  return capsules;
}

}  // namespace

Arena::Arena(Vec2 size, Edges edges, std::vector<Obstacle> obstacles, std::shared_ptr<const TileMap> tiles)
    : size_(size), edges_(edges), obstacles_(std::move(obstacles), border_of(size, edges)), tiles_(std::move(tiles)) {}

Vec2 Arena::offset(Vec2 from, Vec2 to) const {
  if (edges_ == Edges::kWall) return to - from;
  const auto shortest = [](float gap, float side) { return std::remainder(gap, side); };
  return {shortest(to.x - from.x, size_.x), shortest(to.y - from.y, size_.y)};
}

Vec2 Arena::confine(Vec2 position, float radius) const {
  if (edges_ == Edges::kWall) return Box{{}, size_}.grown(-radius).clamp(position);
  return {wrap_coordinate(position.x, size_.x), wrap_coordinate(position.y, size_.y)};
}

void Arena::wrap(Slide& body) const {
  if (edges_ == Edges::kWall) return;
  const Vec2 within = confine(body.position, 0);
  body.wrapped |= within != body.position;
  body.position = within;
}

Slide Arena::slide_among_walls(Slide body, float radius, Vec2 move) const {
  if (!has_walls()) {
    const Vec2 free = body.position + move;
    const Vec2 held = confine(free, radius);
    if (edges_ == Edges::kWrap) return {held, body.velocity, held != free};
    return {held, without_part_into(without_part_into(body.velocity, normalize({held.x - free.x, 0})),
                                    normalize({0, held.y - free.y}))};
  }
  push_out_of_moving(body, radius);
  const float max_leg = std::min({kMaxLegMetres, size_.x / 2, size_.y / 2});
  const int legs = static_cast<int>(length(move) / max_leg) + 1;
  Vec2 leg = move / static_cast<float>(legs);
  for (int i = 0; i < legs && leg != Vec2{}; ++i) {
    leg = sweep(body, radius, leg, true);
    wrap(body);
  }
  return body;
}

/// Pushes the body out of any moving circles that overlap it. The push is swept against the fixed walls, so a body
/// between a circle and a wall is squeezed and never forced through the wall.
void Arena::push_out_of_moving(Slide& body, float radius) const {
  Vec2 push;
  const auto add_push = [&](const Capsule& circle) {
    const Clearance gap = clearance(circle, body.position);
    if (gap.distance >= radius - kSkin) return;
    push += gap.normal * (radius - gap.distance);
    body.velocity = without_part_into(body.velocity, gap.normal);
  };
  for_each_in(obstacles_.moving(), Box::around(body.position, radius), add_push);
  if (push == Vec2{}) return;
  sweep(body, radius, push, false);
  wrap(body);
}

/// Moves the body along one leg. Returns the leg less its components into the walls that were hit, which is the move
/// for the next leg.
Vec2 Arena::sweep(Slide& body, float radius, Vec2 move, bool include_moving) const {
  Vec2 deflected = move;
  Vec2 last_normal;
  for (int turn = 0; turn < kMaxTurns && move != Vec2{}; ++turn) {
    float share = kUnlimited;
    Capsule wall;
    Vec2 lift;
    const auto meet = [&](const Capsule& capsule) {
      if (const auto touch = first_touch(capsule, body.position, radius - kSkin, move); touch && *touch < share) {
        share = *touch;
        wall = capsule;
      }
      // Rounding must not let a body creep into a wall over many ticks, so a body that is too deep is lifted out.
      if (turn > 0) return;
      if (const Clearance gap = clearance(capsule, body.position); gap.distance < radius - kSkin) {
        lift += gap.normal * kSkin;
      }
    };
    const Box swept = Box::spanning(body.position, body.position + move).grown(radius);
    for_each_fixed(swept, meet);
    if (include_moving) for_each_in(obstacles_.moving(), swept, meet);
    if (share > 1) {
      body.position += move;
      move = lift;
      continue;
    }

    // Stop at the full radius, short of the skin. The normal is taken where the hit was found, so the remainder of the
    // move does not hit the same wall again.
    const Vec2 normal = clearance(wall, body.position + move * share).normal;
    share = std::min(share, first_touch(wall, body.position, radius, move).value_or(share));
    body.position += move * share;
    const Vec2 along = without_part_into(move * (1 - share), normal);
    if (dot(along, last_normal) < -kSkin * length(along) && dot(normal, last_normal) < 0.99F) {
      body.velocity = {};  // a corner: each wall deflects the body into the other
      return {};
    }
    move = along + normal * std::clamp(radius - clearance(wall, body.position).distance, 0.F, kSkin);
    deflected = without_part_into(deflected, normal);
    body.velocity = without_part_into(body.velocity, normal);
    last_normal = normal;
  }
  return deflected;
}

bool Arena::is_clear(Vec2 position, float radius) const {
  if (confine(position, radius - kSkin) != position) return false;
  if (!has_walls()) return true;
  if (tiles_ && tiles_->cost_at(position) == TileMap::kBlocked) return false;
  bool clear = true;
  for_each_capsule(Box::around(position, radius),
                   [&](const Capsule& capsule) { clear &= clearance(capsule, position).distance >= radius - kSkin; });
  return clear && !find_cover(position);
}

std::optional<ObstacleKey> Arena::find_cover(Vec2& point) const {
  std::optional<ObstacleKey> cover;
  for (const Layer& layer : obstacles_.standing()) {
    for_each_image(layer.key_index.bounds(), {point, point}, [&](Vec2 shift) {
      const Vec2 image = point - shift;
      layer.key_index.for_each({image, image}, [&](std::uint32_t i) {
        if (cover || obstacles_.is_removed(layer.keys[i]) || !obstacles_.covers(layer.keys[i], image)) return;
        cover = layer.keys[i];
        point = image;
      });
    });
  }
  return cover;
}

std::optional<Vec2> Arena::nearest_clear(Vec2 position, float radius) const {
  position = confine(position, radius);
  if (is_clear(position, radius)) return position;

  // First try straight out of the nearest wall, which keeps the disc on the side of the wall where it was placed.
  Clearance nearest;
  for_each_capsule(Box::around(position, radius), [&](const Capsule& capsule) {
    if (const Clearance gap = clearance(capsule, position); gap.distance < nearest.distance) nearest = gap;
  });
  if (nearest.distance < radius) {
    const Vec2 out = confine(position + nearest.normal * (radius - nearest.distance), radius);
    if (is_clear(out, radius)) return out;
  }

  // From inside a polygon, go out through its nearest side.
  Vec2 inside = position;
  if (const auto cover = find_cover(inside); cover && obstacles_[*cover].shape == Obstacle::Shape::kPolygon) {
    const Clearance side = contour(*cover).nearest(inside);
    position = confine(inside - side.normal * (side.distance + radius), radius);
    if (is_clear(position, radius)) return position;
  }

  // Otherwise search along a golden-angle spiral. Its steps grow with the distance, so the search ends soon even in a
  // large world.
  constexpr float kGoldenAngle = 2.3999632F;
  const float max_reach = length(size_);
  float reach = radius / 4;
  for (int i = 0; reach < max_reach; ++i) {
    const Vec2 place = confine(position + direction_of(static_cast<float>(i) * kGoldenAngle) * reach, radius);
    if (is_clear(place, radius)) return place;
    reach += std::max(radius / 32, reach / 256);
  }
  return std::nullopt;
}

std::optional<Capsule> Arena::find_blocker(const Sweep& sweep, Vec2 end, bool include_moving) const {
  const float radius = std::max(sweep.radius - kSkin, 0.F);
  std::optional<Capsule> blocker = tiles_ ? tiles_->find_blocking_face(sweep.from, end, radius, kTile) : std::nullopt;
  const auto search = [&](const Layer& layer) {
    for_each_image(layer.capsule_index.bounds(), Box::spanning(sweep.from, end).grown(sweep.radius), [&](Vec2 shift) {
      const Sweep shifted{sweep.from - shift, sweep.move, sweep.radius};
      layer.capsule_index.for_each_if(
          [&](const Box& box) { return !blocker && shifted.may_touch(box); },
          [&](std::uint32_t i) {
            const Capsule& capsule = layer.capsules[i];
            if (!obstacles_.is_removed(capsule.obstacle) && first_touch(capsule, shifted.from, radius, sweep.move))
              blocker = Capsule{capsule.a + shift, capsule.b + shift, capsule.radius, capsule.obstacle};
          });
    });
  };
  for (const Layer& layer : obstacles_.standing()) search(layer);
  if (include_moving) search(obstacles_.moving());
  return blocker;
}

std::optional<Capsule> Arena::find_occluder(Vec2 from, Vec2 to) const {
  const std::optional<Capsule> blocker = find_blocker({from, to - from}, to, true);
  return blocker && blocker->obstacle == kTile ? tiles_->whole_side(*blocker) : blocker;
}

std::optional<std::size_t> Arena::list_wall_bounds(const Box& area, std::span<Box> boxes) const {
  constexpr float kCellsForEachBox = 32;
  std::size_t count = 0;
  const auto add = [&](const Box& box) {
    if (count < boxes.size()) boxes[count] = box;
    ++count;
  };
  if (tiles_) {
    const Vec2 cells = area.size() / tiles_->cell_size();
    if (cells.x * cells.y > kCellsForEachBox * static_cast<float>(boxes.size())) return std::nullopt;
    tiles_->for_each_face(area, kTile, [&](const Capsule& face) { add(face.bounds()); });
  }
  const auto search = [&](const Layer& layer) {
    for_each_image(layer.capsule_index.bounds(), area, [&](Vec2 shift) {
      layer.capsule_index.for_each_if(
          [&, shifted = area.moved(-shift)](const Box& box) { return count <= boxes.size() && box.overlaps(shifted); },
          [&](std::uint32_t i) {
            if (!obstacles_.is_removed(layer.capsules[i].obstacle)) add(layer.capsules[i].bounds().moved(shift));
          });
    });
  };
  for (const Layer& layer : obstacles_.standing()) search(layer);
  search(obstacles_.moving());
  return count <= boxes.size() ? std::optional(count) : std::nullopt;
}

}  // namespace drover
