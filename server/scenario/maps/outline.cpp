#include "server/scenario/maps/outline.h"

#include "common/geometry/trigonometry.h"

namespace drover {
namespace {

constexpr int kEllipseSides = 24;

/// An instance that has a shape of its own takes nothing of its template's.
MapNode shape_of(const MapNode& object) {
  for (const std::string_view key : {"polygon", "polyline", "ellipse", "capsule", "point"}) {
    if (!object.own().list(key).empty() || object.own().flag(key)) return object.own();
  }
  return object;
}

Outline rounded_box(Vec2 size, Vec2 radii) {
  Outline outline{.closed = true, .round = true};
  for (int i = 0; i < kEllipseSides; ++i) {
    const Vec2 way = direction_of(kFullTurn * (static_cast<float>(i) + 0.5F) / kEllipseSides);
    outline.points.push_back({(way.x > 0 ? size.x - radii.x : radii.x) + way.x * radii.x,
                              (way.y > 0 ? size.y - radii.y : radii.y) + way.y * radii.y});
  }
  return outline;
}

/// In the object's own coordinates.
Outline outline_of(const MapNode& shape, Vec2 size) {
  if (const bool closed = !shape.list("polygon").empty(); closed || !shape.list("polyline").empty()) {
    Outline outline{.closed = closed, .drawn = true};
    for (const MapNode point : shape.list(closed ? "polygon" : "polyline"))
      outline.points.push_back(point.pair("x", "y"));
    return outline;
  }
  if (size == Vec2{} || shape.flag("point")) return {{Vec2{}}};
  if (shape.flag("ellipse")) return rounded_box(size, size / 2);
  if (shape.flag("capsule")) return rounded_box(size, Vec2{1, 1} * (std::min(size.x, size.y) / 2));
  return Outline::of_box({{}, size});
}

}  // namespace

Vec2 place_in_layer(const MapNode& object, const Projection& projection, Vec2 point) {
  return projection.from_object(object.pair("x", "y")) +
         rotate(point, direction_of(to_radians(static_cast<float>(std::fmod(object.number("rotation"), 360)))));
}

Outline Outline::of_object(const MapNode& object, const Projection& projection) {
  return outline_of(shape_of(object), object.pair("width", "height")).moved([&](Vec2 point) {
    return place_in_layer(object, projection, projection.from_object(point));
  });
}

}  // namespace drover
