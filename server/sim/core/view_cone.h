// The test of whether an agent can see a point.
#pragma once

#include "common/geometry/trigonometry.h"
#include "server/sim/definition/behavior.h"

namespace drover {

struct ViewCone {
  float radius = kUnlimited;
  Vec2 edge{-2, 0};  ///< (cos, sin) of half the angle. A cosine below -1 passes every bearing, whatever the rounding.

  static ViewCone of(const Sight& sight) {
    ViewCone cone{.radius = sight.radius};
    if (sight.angle_deg < 360) cone.edge = direction_of(to_radians(sight.angle_deg / 2));
    return cone;
  }

  [[nodiscard]] bool is_all_round() const { return edge.x < -1; }

  [[nodiscard]] bool sees(Vec2 heading, Vec2 offset) const {
    const float squared = length_squared(offset);
    return squared <= square(radius) && (is_all_round() || dot(offset, heading) >= edge.x * std::sqrt(squared));
  }

  /// A box round everything that is visible from `position`.
  [[nodiscard]] Box bounds(Vec2 position, Vec2 heading) const {
    const float reach = std::min(radius, 4 * kMaxWorldSide);
    const float rounding = 0.002F + reach * 1e-3F;
    if (is_all_round()) return Box::around(position, reach + rounding);
    Box box = Box::spanning({}, rotate(heading, edge)).including(rotate(heading, {edge.x, -edge.y}));
    for (const Vec2 axis : {Vec2{1, 0}, Vec2{0, 1}, Vec2{-1, 0}, Vec2{0, -1}}) {
      if (dot(axis, heading) >= edge.x) box = box.including(axis);
    }
    return Box{box.min * reach, box.max * reach}.moved(position).grown(rounding);
  }
};

}  // namespace drover
