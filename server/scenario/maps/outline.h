// The outline of something on a map, in pixels.
#pragma once

#include <vector>

#include "server/scenario/maps/document.h"
#include "server/scenario/maps/projection.h"

namespace drover {

struct Outline {
  std::vector<Vec2> points;  ///< A point object has just one.
  bool closed = false;
  bool drawn = false;  ///< A polygon or polyline, which can also serve as a path.
  bool round = false;

  /// Of a Tiled object that is not a tile, in its layer's pixels.
  static Outline of_object(const MapNode& object, const Projection& projection);
  static Outline of_box(const Box& box) {
    return {{box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}}, true};
  }

  template <typename Move>
  [[nodiscard]] Outline moved(const Move& move) const {
    Outline result = *this;
    for (Vec2& point : result.points) point = move(point);
    return result;
  }
};

/// Takes a point, in pixels from a Tiled object's position, to its layer's pixels. The object's rotation applies.
Vec2 place_in_layer(const MapNode& object, const Projection& projection, Vec2 point);

}  // namespace drover
