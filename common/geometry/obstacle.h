// Solid things in the world.
#pragma once

#include <cstdint>
#include <vector>

#include "common/geometry/capsule.h"
#include "common/geometry/path.h"

namespace drover {

/// How a moving circle travels. Its position is a function of the world's time, so clients need no updates.
struct Track {
  Path path;
  float speed = 0;  ///< m/s
  float start = 0;  ///< Metres along the path at time 0.
};

struct Obstacle {
  enum class Shape : std::uint8_t {
    kCircle,   ///< One point and a radius.
    kPolygon,  ///< Solid; either winding, and may be concave.
    kWall,     ///< An open line of no thickness.
  };

  Shape shape = Shape::kCircle;
  std::vector<Vec2> points;
  float radius = 0;
  float mass = 1;  ///< kg, as a source of a repelling field.
  Track track;     ///< Only a circle can have a track. Its path is empty if the circle is static.

  [[nodiscard]] bool moves() const { return !track.path.empty(); }
  [[nodiscard]] Box bounds() const;
  /// Whether the point is inside the obstacle. A wall has no inside.
  [[nodiscard]] bool covers(Vec2 point) const;
  /// Appends the capsules that make its outline, labelled with `index`.
  void add_outline(std::uint32_t index, std::vector<Capsule>& capsules) const;
};

}  // namespace drover
