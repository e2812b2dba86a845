#include "server/scenario/maps/level_builder.h"

#include "common/data/error.h"
#include "common/geometry/polygon.h"
#include "common/geometry/trigonometry.h"
#include "server/scenario/maps/map_error.h"

namespace drover {
namespace {

constexpr int kEllipseSides = 24;
constexpr std::size_t kMaxShapes = 250'000;
constexpr double kMaxCellsPainted = 256e6;

Vec2 point_of(const TiledNode& node) {
  return {static_cast<float>(node.number("x")), static_cast<float>(node.number("y"))};
}

/// Whether a coordinate is a whole number of cells, within the usual error of an object placed by hand.
bool is_on_grid(float cells) { return std::abs(cells - std::round(cells)) < 0.005F; }

}  // namespace

Vec2 place_in_layer(const TiledNode& object, Vec2 point) {
  return point_of(object) +
         rotate(point, direction_of(to_radians(static_cast<float>(std::fmod(object.number("rotation"), 360)))));
}

Outline Outline::of_object(const TiledNode& object) {
  const Vec2 size{static_cast<float>(object.number("width")), static_cast<float>(object.number("height"))};
  Outline outline = size == Vec2{} || object.flag("point") ? Outline{{Vec2{}}} : of_box({{}, size});
  if (const bool closed = !object.list("polygon").empty(); closed || !object.list("polyline").empty()) {
    outline = {.closed = closed, .drawn = true};
    for (const TiledNode point : object.list(closed ? "polygon" : "polyline"))
      outline.points.push_back(point_of(point));
  } else if (outline.closed && (object.flag("ellipse") || object.flag("capsule"))) {
    const Vec2 radii = object.flag("ellipse") ? size / 2 : Vec2{1, 1} * (std::min(size.x, size.y) / 2);
    outline = {.closed = true, .round = true};
    for (int i = 0; i < kEllipseSides; ++i) {
      const Vec2 way = direction_of(kFullTurn * (static_cast<float>(i) + 0.5F) / kEllipseSides);
      outline.points.push_back({(way.x > 0 ? size.x - radii.x : radii.x) + way.x * radii.x,
                                (way.y > 0 ? size.y - radii.y : radii.y) + way.y * radii.y});
    }
  }
  return outline.moved([&](Vec2 point) { return place_in_layer(object, point); });
}

Obstacle LevelBuilder::to_shape(const Outline& outline) const {
  const Outline metres = outline.moved([this](Vec2 pixel) {
    return Box::around({}, static_cast<float>(kCoordinates.max)).clamp(to_cells(pixel) * level_.tiles.cell_size());
  });
  std::vector<Vec2> points = without_repeats(metres.points, outline.closed);
  const Vec2 center = lerp(points.front(), points[points.size() / 2], 0.5F);
  const float radius = distance(center, points.front());
  if (outline.round && std::ranges::all_of(points, [&](Vec2 point) {
        return std::abs(distance(center, point) - radius) < 0.002F * radius;
      })) {
    return {.points = {center}, .radius = radius};
  }
  return {.shape = outline.closed && points.size() > 2 ? Obstacle::Shape::kPolygon : Obstacle::Shape::kWall,
          .points = std::move(points)};
}

/// Counts the cells under `bounds` against a limit. Otherwise a small file could take very long to load, by having
/// thousands of objects that each cover a large map.
void LevelBuilder::count_painted_cells(const Box& bounds) {
  const Box map{{}, level_.tiles.size()};
  const Vec2 cells = (map.clamp(bounds.max) - map.clamp(bounds.min)) / level_.tiles.cell_size();
  cells_painted_ += double{cells.x} * cells.y;
  if (cells_painted_ > kMaxCellsPainted)
    throw MapError("has objects that together cover more than the limit of 256 million cells");
}

void LevelBuilder::add_solid(const Outline& outline) {
  Obstacle shape = to_shape(outline);
  if (shape.shape == Obstacle::Shape::kWall && shape.points.size() < 2) return;
  TileMap& tiles = level_.tiles;
  const Box bounds = shape.bounds();
  count_painted_cells(bounds);
  const float cell = tiles.cell_size();
  const bool whole_cells = shape.shape == Obstacle::Shape::kPolygon &&
                           std::abs(signed_area(shape.points)) > 0.995F * bounds.size().x * bounds.size().y &&
                           std::ranges::all_of(shape.points, [&](Vec2 point) {
                             return is_on_grid(point.x / cell) && is_on_grid(point.y / cell);
                           });
  if (whole_cells)
    return tiles.for_each_cell(bounds.grown(-cell / 4), [&](int x, int y) { tiles.set_cost(x, y, TileMap::kBlocked); });
  if (level_.shapes.size() == kMaxShapes)
    throw MapError("has more than the limit of " + std::to_string(kMaxShapes) + " collision shapes");
  level_.shapes.push_back(std::move(shape));
}

void LevelBuilder::add_solid_tile(Vec2 corner) {
  const Vec2 cell = Box::around({}, 2 * TileMap::kMaxSideCells).clamp(to_cells(corner));
  if (!is_on_grid(cell.x) || !is_on_grid(cell.y)) return add_solid(Outline::of_box({corner, corner + tile_pixels_}));
  level_.tiles.set_cost(static_cast<int>(std::lround(cell.x)), static_cast<int>(std::lround(cell.y)),
                        TileMap::kBlocked);
}

void LevelBuilder::set_cost(int x, int y, double cost) {
  if (cost < 0.25 || cost > 63.75)
    throw MapError("has a cost of " + to_text(static_cast<float>(cost)) +
                   "; a cost is from 0.25 to 63.75, and ordinary ground is 1");
  if (!level_.tiles.is_blocked(x, y))
    level_.tiles.set_cost(x, y, static_cast<std::uint8_t>(std::lround(cost * TileMap::kOrdinary)));
}

void LevelBuilder::add_cost_tile(Vec2 corner, double cost) {
  const Vec2 center = to_cells(corner + tile_pixels_ / 2) * level_.tiles.cell_size();
  set_cost(level_.tiles.index_of(center.x), level_.tiles.index_of(center.y), cost);
}

void LevelBuilder::add_cost(const Outline& outline, double cost) {
  const Obstacle shape = to_shape(outline);
  const TileMap& tiles = level_.tiles;
  count_painted_cells(shape.bounds());
  tiles.for_each_cell(shape.bounds(), [&](int x, int y) {
    if (shape.covers(lerp(tiles.corner(x, y), tiles.corner(x + 1, y + 1), 0.5F))) set_cost(x, y, cost);
  });
}

void LevelBuilder::add_place(const std::string& name, const Outline& outline) {
  Obstacle shape = to_shape(outline);
  const Box map{{}, level_.tiles.size()};
  if (!level_.places.boxes.emplace(name, Box{map.clamp(shape.bounds().min), map.clamp(shape.bounds().max)}).second) {
    level_.places.repeated.insert(name);
  } else if (outline.drawn && shape.points.size() > 1) {
    level_.paths.push_back({name, std::move(shape.points), outline.closed});
  }
}

}  // namespace drover
