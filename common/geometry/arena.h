// The world's edges, obstacles and tiles, and the one rule by which agents and players move among them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/geometry/obstacle_set.h"
#include "common/geometry/tile_map.h"

namespace drover {

enum class Edges : std::uint8_t { kWall, kWrap };

/// The outcome of a move.
struct Slide {
  Vec2 position;
  Vec2 velocity;  ///< The velocity given, less its components into the walls that were hit.
  bool wrapped = false;
};

class Arena {
 public:
  /// Values of `Capsule::obstacle` for the world's edges and for the sides of blocked cells.
  static constexpr std::uint32_t kEdge = ~0U;
  static constexpr std::uint32_t kTile = ~1U;
  /// How deep a body may sink into a wall, in metres. It lets a body use a gap of exactly its own width.
  static constexpr float kSkin = 0.001F;

  Arena() = default;
  /// `tiles` may be given only if the edges are walls.
  Arena(Vec2 size, Edges edges, std::vector<Obstacle> obstacles = {}, std::shared_ptr<const TileMap> tiles = {});

  /// A copy of this arena with `obstacles` in place of its own.
  [[nodiscard]] Arena with(std::vector<Obstacle> obstacles) const {
    return {size_, edges_, std::move(obstacles), tiles_};
  }

  [[nodiscard]] Vec2 size() const { return size_; }
  [[nodiscard]] Edges edges() const { return edges_; }
  /// Null if there is no map.
  [[nodiscard]] const TileMap* tiles() const { return tiles_.get(); }
  /// Whether the arena has any obstacles or tiles. The edges do not count.
  [[nodiscard]] bool has_walls() const { return tiles_ || !obstacles().empty(); }
  /// Moving circles are where `set_time` last put them.
  [[nodiscard]] std::span<const Obstacle> obstacles() const { return obstacles_.all(); }
  [[nodiscard]] const Obstacle& obstacle(ObstacleKey key) const { return obstacles_[key]; }
  /// The speed of the fastest moving obstacle, in m/s.
  [[nodiscard]] float fastest_obstacle() const { return obstacles_.fastest(); }

  void set_time(double seconds) { obstacles_.set_time(seconds); }
  ObstacleKey add(Obstacle obstacle) { return obstacles_.add(std::move(obstacle)); }
  void remove(ObstacleKey key) { obstacles_.remove(key); }

  /// Moves a disc by `move`, sliding along whatever it meets. The disc never crosses a wall, however long the move.
  [[nodiscard]] Slide slide(Vec2 position, float radius, Vec2 move, Vec2 velocity = {}) const {
    const Vec2 end = position + move;
    if (!has_walls() && end.x > radius && end.y > radius && end.x < size_.x - radius && end.y < size_.y - radius) {
      return {end, velocity};
    }
    return slide_among_walls({position, velocity}, radius, move);
  }

  /// The shortest vector from one point to the other, which in a wrapping world may cross an edge.
  [[nodiscard]] Vec2 offset(Vec2 from, Vec2 to) const;
  /// Brings `position` inside the world: wraps it, or clamps it to at least `radius` from the edges.
  [[nodiscard]] Vec2 confine(Vec2 position, float radius) const;

  /// Whether a disc at `position` lies within the world and outside every obstacle and blocked cell.
  [[nodiscard]] bool is_clear(Vec2 position, float radius) const;
  /// A position close to `position` at which the disc is clear, or nothing if the search finds none.
  [[nodiscard]] std::optional<Vec2> nearest_clear(Vec2 position, float radius) const;
  /// Whether a disc can go straight from one point to the other. With a radius of 0, this tests line of sight.
  [[nodiscard]] bool is_open(Vec2 from, Vec2 to, float radius = 0, bool include_moving = true) const {
    return !find_blocker({from, to - from, radius}, to, include_moving);
  }
  /// Something solid that hides one point from the other, or nothing if the view is open.
  [[nodiscard]] std::optional<Capsule> find_occluder(Vec2 from, Vec2 to) const;

  /// Calls `visit(const Capsule&)` for each piece of wall, edge or obstacle that may reach into `area`.
  template <typename Visit>
  void for_each_capsule(const Box& area, Visit&& visit) const {
    for_each_fixed(area, visit);
    for_each_in(obstacles_.moving(), area, visit);
  }

  /// Puts in `boxes` the bounds of those same pieces, and returns how many there are. If there are more than fit, it
  /// soon gives up and returns nothing.
  [[nodiscard]] std::optional<std::size_t> list_wall_bounds(const Box& area, std::span<Box> boxes) const;

  /// Calls `visit` with the key of each obstacle that may reach into `area`.
  template <typename Visit>
  void for_each_obstacle(const Box& area, Visit&& visit) const {
    for (const Layer& layer : obstacles_.standing()) {
      layer.key_index.for_each(area, [&](std::uint32_t i) {
        if (!obstacles_.is_removed(layer.keys[i])) visit(layer.keys[i]);
      });
    }
    obstacles_.moving().capsule_index.for_each(area, [&](std::uint32_t i) { visit(obstacles_.moving().keys[i]); });
  }

  [[nodiscard]] Contour contour(ObstacleKey key) const { return obstacles_.contour(key); }

 private:
  using Layer = ObstacleSet::Layer;

  /// Calls `visit` with each shift that makes `bounds` overlap `area`. A wrapping world has up to nine such shifts, one
  /// for each copy of the world; a walled world has only the zero shift.
  template <typename Visit>
  void for_each_image(const Box& bounds, const Box& area, Visit&& visit) const {
    if (edges_ == Edges::kWall) return visit(Vec2{});
    for (const float y : {0.F, -size_.y, size_.y}) {
      for (const float x : {0.F, -size_.x, size_.x}) {
        if (bounds.moved({x, y}).overlaps(area)) visit(Vec2{x, y});
      }
    }
  }

  template <typename Visit>
  void for_each_in(const Layer& layer, const Box& area, Visit& visit) const {
    if (layer.capsules.empty()) return;
    for_each_image(layer.capsule_index.bounds(), area, [&](Vec2 shift) {
      layer.capsule_index.for_each(area.moved(-shift), [&](std::uint32_t i) {
        Capsule capsule = layer.capsules[i];
        if (obstacles_.is_removed(capsule.obstacle)) return;
        capsule.a += shift;
        capsule.b += shift;
        visit(capsule);
      });
    });
  }

  template <typename Visit>
  void for_each_fixed(const Box& area, Visit& visit) const {
    // With no obstacles the index holds only the world's edges, so an area away from the edges can skip the index.
    if (!obstacles().empty() || std::min({area.min.x, area.min.y, size_.x - area.max.x, size_.y - area.max.y}) <= 0) {
      for (const Layer& layer : obstacles_.standing()) for_each_in(layer, area, visit);
    }
    if (tiles_) tiles_->for_each_face(area, kTile, visit);
  }

  [[nodiscard]] std::optional<Capsule> find_blocker(const Sweep& sweep, Vec2 end, bool include_moving) const;
  /// A standing obstacle that covers the point. In a wrapping world, `point` is shifted to where that obstacle lies.
  [[nodiscard]] std::optional<ObstacleKey> find_cover(Vec2& point) const;
  [[nodiscard]] Slide slide_among_walls(Slide body, float radius, Vec2 move) const;
  Vec2 sweep(Slide& body, float radius, Vec2 move, bool include_moving) const;
  void push_out_of_moving(Slide& body, float radius) const;
  void wrap(Slide& body) const;

  Vec2 size_;
  Edges edges_ = Edges::kWall;
  ObstacleSet obstacles_;
  std::shared_ptr<const TileMap> tiles_;
};

}  // namespace drover
