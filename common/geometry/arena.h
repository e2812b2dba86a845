// The ground that everyone moves on, and the one rule by which agents and players alike move over it.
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
  Vec2 velocity;  ///< What is left once the parts into walls are taken away.
  bool wrapped = false;
};

class Arena {
 public:
  /// The `obstacle` of the capsules that stand for the world's edges, and for the sides of blocked cells.
  static constexpr std::uint32_t kEdge = ~0U;
  static constexpr std::uint32_t kTile = ~1U;
  /// How deep a body may sink into a wall, in metres. It lets a body use a gap of exactly its own width.
  static constexpr float kSkin = 0.001F;

  Arena() = default;
  /// Tiles need edges that are walls.
  Arena(Vec2 size, Edges edges, std::vector<Obstacle> obstacles = {}, std::shared_ptr<const TileMap> tiles = {});

  /// The same ground with other obstacles.
  [[nodiscard]] Arena with(std::vector<Obstacle> obstacles) const {
    return {size_, edges_, std::move(obstacles), tiles_};
  }

  [[nodiscard]] Vec2 size() const { return size_; }
  [[nodiscard]] Edges edges() const { return edges_; }
  /// Null if there is no map.
  [[nodiscard]] const TileMap* tiles() const { return tiles_.get(); }
  /// Whether there is anything to run into but the edges.
  [[nodiscard]] bool has_walls() const { return tiles_ || !obstacles_.empty(); }
  /// Moving circles are where `set_time` last put them.
  [[nodiscard]] std::span<const Obstacle> obstacles() const { return obstacles_; }
  /// The speed of the fastest, in m/s.
  [[nodiscard]] float fastest_obstacle() const { return fastest_obstacle_; }

  void set_time(double seconds);

  /// Moves a disc by `move`, sliding along whatever it meets. It never crosses a wall, however long the move.
  [[nodiscard]] Slide slide(Vec2 position, float radius, Vec2 move, Vec2 velocity = {}) const {
    const Vec2 end = position + move;
    if (!has_walls() && end.x > radius && end.y > radius && end.x < size_.x - radius && end.y < size_.y - radius) {
      return {end, velocity};
    }
    return slide_among_walls({position, velocity}, radius, move);
  }

  /// From one point to another by the shortest way, which in a wrapping world may be over an edge.
  [[nodiscard]] Vec2 offset(Vec2 from, Vec2 to) const;
  /// The same place within the world: wrapped, or held `radius` from the edges.
  [[nodiscard]] Vec2 confine(Vec2 position, float radius) const;

  /// Whether a disc there lies within the world and outside every obstacle.
  [[nodiscard]] bool is_clear(Vec2 position, float radius) const;
  /// A clear place close to `position`, if one is to be found.
  [[nodiscard]] std::optional<Vec2> nearest_clear(Vec2 position, float radius) const;
  /// Whether a disc can go straight from one point to the other. With no radius, that is a line of sight.
  [[nodiscard]] bool is_open(Vec2 from, Vec2 to, float radius = 0, bool heed_moving = true) const;

  /// Calls `visit(const Capsule&)` for each piece of wall, edge or obstacle that may reach into `area`.
  template <typename Visit>
  void for_each_capsule(const Box& area, Visit&& visit) const {
    for_each_fixed(area, visit);
    for_each_in(moving_, area, visit);
  }

  /// Calls `visit` with the index of each obstacle that may reach into `area`.
  template <typename Visit>
  void for_each_obstacle(const Box& area, Visit&& visit) const {
    standing_index_.for_each(area, [&](std::uint32_t i) { visit(standing_[i]); });
    moving_.index.for_each(area, [&](std::uint32_t i) { visit(moving_.capsules[i].obstacle); });
  }

  [[nodiscard]] std::span<const Capsule> outline(std::uint32_t obstacle) const;

 private:
  struct Layer {
    std::vector<Capsule> capsules;  ///< In order of obstacle.
    BoxIndex index;

    void reindex();
  };

  /// Calls `visit` with each shift at which a wrapping world's copy of `bounds` reaches into `area`.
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
    // With only its edges in the index, most of a map need not ask it.
    if (!obstacles_.empty() || std::min({area.min.x, area.min.y, size_.x - area.max.x, size_.y - area.max.y}) <= 0)
      for_each_in(fixed_, area, visit);
    if (tiles_) tiles_->for_each_face(area, kTile, visit);
  }

  [[nodiscard]] Slide slide_among_walls(Slide body, float radius, Vec2 move) const;
  Vec2 sweep(Slide& body, float radius, Vec2 move, bool heed_moving) const;
  void yield_to_moving(Slide& body, float radius) const;
  void wrap(Slide& body) const;

  Vec2 size_;
  Edges edges_ = Edges::kWall;
  std::vector<Obstacle> obstacles_;
  std::shared_ptr<const TileMap> tiles_;
  float fastest_obstacle_ = 0;
  Layer fixed_;
  Layer moving_;
  std::vector<std::uint32_t> standing_;  ///< The obstacles that do not move.
  BoxIndex standing_index_;
};

}  // namespace drover
