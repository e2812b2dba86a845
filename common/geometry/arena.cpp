#include "common/geometry/arena.h"

#include <utility>

#include "common/geometry/trigonometry.h"

namespace drover {
namespace {

/// A long move is made in legs of at most this many metres, which keeps each search of the index local.
constexpr float kLongestLeg = 8;
/// A leg ends after meeting this many walls: the body is then in a corner.
constexpr int kMaxTurns = 6;

float wrap_coordinate(float value, float side) {
  if (value >= 0 && value < side) return value;
  const float wrapped = value - side * std::floor(value / side);
  return wrapped >= 0 && wrapped < side ? wrapped : 0;
}

Vec2 without_part_into(Vec2 v, Vec2 normal) { return v - normal * std::min(dot(v, normal), 0.F); }

}  // namespace

Arena::Arena(Vec2 size, Edges edges, std::vector<Obstacle> obstacles, std::shared_ptr<const TileMap> tiles)
    : size_(size), edges_(edges), obstacles_(std::move(obstacles)), tiles_(std::move(tiles)) {
  std::vector<Box> bounds;
  for (std::uint32_t i = 0; i < obstacles_.size(); ++i) {
    const Obstacle& obstacle = obstacles_[i];
    obstacle.add_outline(i, obstacle.moves() ? moving_.capsules : fixed_.capsules);
    fastest_obstacle_ = std::max(fastest_obstacle_, std::abs(obstacle.track.speed));
    if (obstacle.moves()) continue;
    standing_.push_back(i);
    bounds.push_back(obstacle.bounds());
  }
  if (edges == Edges::kWall) {
    const Obstacle border{.shape = Obstacle::Shape::kPolygon, .points = {{0, 0}, {size.x, 0}, size, {0, size.y}}};
    border.add_outline(kEdge, fixed_.capsules);
  }
  standing_index_ = BoxIndex(bounds);
  fixed_.reindex();
  set_time(0);
}

void Arena::Layer::reindex() {
  std::vector<Box> boxes(capsules.size());
  std::ranges::transform(capsules, boxes.begin(), &Capsule::bounds);
  index = BoxIndex(boxes);
}

void Arena::set_time(double seconds) {
  for (Capsule& capsule : moving_.capsules) {
    Obstacle& obstacle = obstacles_[capsule.obstacle];
    const Track& track = obstacle.track;
    const Path::Place place = track.path.travel(track.start + track.speed * seconds);
    obstacle.points.front() = capsule.a = capsule.b = place.position;
    capsule.velocity = place.direction * track.speed;
  }
  moving_.reindex();
}

std::span<const Capsule> Arena::outline(std::uint32_t obstacle) const {
  const Layer& layer = obstacles_[obstacle].moves() ? moving_ : fixed_;
  return {std::ranges::lower_bound(layer.capsules, obstacle, {}, &Capsule::obstacle),
          std::ranges::upper_bound(layer.capsules, obstacle, {}, &Capsule::obstacle)};
}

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
  yield_to_moving(body, radius);
  const float longest = std::min({kLongestLeg, size_.x / 2, size_.y / 2});
  const int legs = static_cast<int>(length(move) / longest) + 1;
  Vec2 leg = move / static_cast<float>(legs);
  for (int i = 0; i < legs && leg != Vec2{}; ++i) {
    leg = sweep(body, radius, leg, true);
    wrap(body);
  }
  return body;
}

/// Pushes the body out of circles that have moved onto it. A wall behind it holds: it is squeezed, not forced through.
void Arena::yield_to_moving(Slide& body, float radius) const {
  Vec2 push;
  const auto add_push = [&](const Capsule& circle) {
    const Clearance gap = clearance(circle, body.position);
    if (gap.distance >= radius - kSkin) return;
    push += gap.normal * (radius - gap.distance);
    body.velocity = without_part_into(body.velocity, gap.normal);
  };
  for_each_in(moving_, Box::around(body.position, radius), add_push);
  if (push == Vec2{}) return;
  sweep(body, radius, push, false);
  wrap(body);
}

/// Makes one leg, and returns it as the walls have bent it.
Vec2 Arena::sweep(Slide& body, float radius, Vec2 move, bool heed_moving) const {
  Vec2 bent = move;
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
      // Rounding must not let a body creep in over many ticks, so one found too deep is also moved outward.
      if (turn > 0) return;
      if (const Clearance gap = clearance(capsule, body.position); gap.distance < radius - kSkin) {
        lift += gap.normal * kSkin;
      }
    };
    const Box swept = Box::spanning(body.position, body.position + move).grown(radius);
    for_each_fixed(swept, meet);
    if (heed_moving) for_each_in(moving_, swept, meet);
    if (share > 1) {
      body.position += move;
      move = lift;
      continue;
    }

    // Stop at the full radius, short of the skin. The normal is taken at the touch, so the rest clears this wall.
    const Vec2 normal = clearance(wall, body.position + move * share).normal;
    share = std::min(share, first_touch(wall, body.position, radius, move).value_or(share));
    body.position += move * share;
    const Vec2 along = without_part_into(move * (1 - share), normal);
    if (dot(along, last_normal) < -kSkin * length(along) && dot(normal, last_normal) < 0.99F) {
      body.velocity = {};  // each wall turns it into the other
      return {};
    }
    move = along + normal * std::clamp(radius - clearance(wall, body.position).distance, 0.F, kSkin);
    bent = without_part_into(bent, normal);
    body.velocity = without_part_into(body.velocity, normal);
    last_normal = normal;
  }
  return bent;
}

bool Arena::is_clear(Vec2 position, float radius) const {
  if (confine(position, radius - kSkin) != position) return false;
  if (!has_walls()) return true;
  if (tiles_ && tiles_->cost_at(position) == TileMap::kBlocked) return false;
  bool clear = true;
  for_each_capsule(Box::around(position, radius),
                   [&](const Capsule& capsule) { clear &= clearance(capsule, position).distance >= radius - kSkin; });
  for_each_image(standing_index_.bounds(), {position, position}, [&](Vec2 shift) {
    const Vec2 point = position - shift;
    standing_index_.for_each({point, point},
                             [&](std::uint32_t i) { clear = clear && !obstacles_[standing_[i]].covers(point); });
  });
  return clear;
}

std::optional<Vec2> Arena::nearest_clear(Vec2 position, float radius) const {
  position = confine(position, radius);
  if (is_clear(position, radius)) return position;

  // Straight out of a wall that it touches, which keeps it on the side that it was meant for.
  Clearance nearest;
  for_each_capsule(Box::around(position, radius), [&](const Capsule& capsule) {
    if (const Clearance gap = clearance(capsule, position); gap.distance < nearest.distance) nearest = gap;
  });
  if (nearest.distance < radius) {
    const Vec2 out = confine(position + nearest.normal * (radius - nearest.distance), radius);
    if (is_clear(out, radius)) return out;
  }

  // Otherwise along a sunflower's spiral, which widens as it goes so that it ends soon in any world.
  constexpr float kGoldenAngle = 2.3999632F;
  const float farthest = length(size_);
  float reach = radius / 4;
  for (int i = 0; reach < farthest; ++i) {
    const Vec2 place = confine(position + direction_of(static_cast<float>(i) * kGoldenAngle) * reach, radius);
    if (is_clear(place, radius)) return place;
    reach += std::max(radius / 32, reach / 256);
  }
  return std::nullopt;
}

bool Arena::is_open(Vec2 from, Vec2 to, float radius, bool heed_moving) const {
  if (tiles_ && !tiles_->is_open(from, to, std::max(radius - kSkin, 0.F))) return false;
  const Vec2 move = to - from;
  const Box swept = Box::spanning(from, to).grown(radius);
  bool open = true;
  for (const Layer* layer : {&fixed_, &moving_}) {
    if (layer == &moving_ && !heed_moving) break;
    for_each_image(layer->index.bounds(), swept, [&](Vec2 shift) {
      // A long diagonal has a vast box, so subtrees are also tested against the line itself.
      const Vec2 start = from - shift;
      const Box area = swept.moved(-shift);
      const auto may_block = [&](const Box& box) {
        const Vec2 half = box.grown(radius + kSkin).size() / 2;
        return open && box.overlaps(area) &&
               std::abs(cross(move, box.center() - start)) <= half.x * std::abs(move.y) + half.y * std::abs(move.x);
      };
      layer->index.for_each_if(may_block, [&](std::uint32_t i) {
        open = !first_touch(layer->capsules[i], start, std::max(radius - kSkin, 0.F), move);
      });
    });
  }
  return open;
}

}  // namespace drover
