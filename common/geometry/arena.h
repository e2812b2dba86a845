// The world's edges, obstacles and tiles, and the one rule by which agents and players move among them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/geometry/box_index.h"
#include "common/geometry/capsule.h"
#include "common/geometry/obstacle.h"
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
  [[nodiscard]] bool has_walls() const { return tiles_ || !obstacles_.empty(); }
  /// Moving circles are where `set_time` last put them.
  [[nodiscard]] std::span<const Obstacle> obstacles() const { return obstacles_; }
  /// The speed of the fastest moving obstacle, in m/s.
  [[nodiscard]] float fastest_obstacle() const { return fastest_obstacle_; }

  void set_time(double seconds);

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
  [[nodiscard]] bool is_open(Vec2 from, Vec2 to, float radius = 0, bool include_moving = true) const;

  /// Calls `visit(const Capsule&)` for each piece of wall, edge or obstacle that may reach into `area`.
  template <typename Visit>
  void for_each_capsule(const Box& area, Visit&& visit) const {
    for_each_fixed(area, visit);
    for_each_in(moving_, area, visit);
  }

  /// Calls `visit` with the index of each obstacle that may reach into `area`.
  template <typename Visit>
  void for_each_obstacle(const Box& area, Visit&& visit) const {
    static_index_.for_each(area, [&](std::uint32_t i) { visit(static_obstacles_[i]); });
    moving_.index.for_each(area, [&](std::uint32_t i) { visit(moving_.capsules[i].obstacle); });
  }

  [[nodiscard]] std::span<const Capsule> outline(std::uint32_t obstacle) const;

 private:
  struct Layer {
    std::vector<Capsule> capsules;  ///< In order of obstacle.
    BoxIndex index;

    void reindex();
  };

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
    for_each_image(layer.index.bounds(), area, [&](Vec2 shift) {
      layer.index.for_each(area.moved(-shift), [&](std::uint32_t i) {
        Capsule capsule = layer.capsules[i];
        capsule.a += shift;
        capsule.b += shift;
        visit(capsule);
      });
    });
  }

  template <typename Visit>
  void for_each_fixed(const Box& area, Visit& visit) const {
    // With no obstacles the index holds only the world's edges, so an area away from the edges can skip the index.
    if (!obstacles_.empty() || std::min({area.min.x, area.min.y, size_.x - area.max.x, size_.y - area.max.y}) <= 0)
      for_each_in(fixed_, area, visit);
    if (tiles_) tiles_->for_each_face(area, kTile, visit);
  }

  [[nodiscard]] Slide slide_among_walls(Slide body, float radius, Vec2 move) const;
  Vec2 sweep(Slide& body, float radius, Vec2 move, bool include_moving) const;
  void push_out_of_moving(Slide& body, float radius) const;
  void wrap(Slide& body) const;

  Vec2 size_;
  Edges edges_ = Edges::kWall;
  std::vector<Obstacle> obstacles_;
  std::shared_ptr<const TileMap> tiles_;
  float fastest_obstacle_ = 0;
  Layer fixed_;
  Layer moving_;
  std::vector<std::uint32_t> static_obstacles_;  ///< The indices of the obstacles that do not move.
  BoxIndex static_index_;
};

}  // namespace drover
