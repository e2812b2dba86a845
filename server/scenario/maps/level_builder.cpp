#include "server/scenario/maps/level_builder.h"

#include "common/geometry/polygon.h"
#include "server/scenario/maps/map_error.h"

namespace drover {
namespace {

constexpr std::size_t kMaxShapes = 250'000;
constexpr double kMaxCellsPainted = 256e6;

/// Whether a coordinate is a whole number of cells, within the usual error of an object placed by hand.
bool is_on_grid(float cells) { return std::abs(cells - std::round(cells)) < 0.005F; }

}  // namespace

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
  if (!is_on_grid(cell.x) || !is_on_grid(cell.y)) {
    return add_solid(
        Outline::of_box({{0, 0}, {1, 1}}).moved([&](Vec2 unit) { return corner + projection_.to_pixels(unit); }));
  }
  level_.tiles.set_cost(static_cast<int>(std::lround(cell.x)), static_cast<int>(std::lround(cell.y)),
                        TileMap::kBlocked);
}

std::optional<std::uint8_t> LevelBuilder::read_cost(const boost::json::value* value) {
  if (value == nullptr) return std::nullopt;
  const double cost = number_in(*value).value_or(0);
  if (cost >= 0.25 && cost <= 63.75) return static_cast<std::uint8_t>(std::lround(cost * TileMap::kOrdinary));
  level_.warnings.add("a cost of " + quote(*value) +
                      " is not terrain, whose cost is from 0.25 to 63.75, and is ignored");
  return std::nullopt;
}

void LevelBuilder::set_cost(int x, int y, std::uint8_t cost) {
  if (!level_.tiles.is_blocked(x, y)) level_.tiles.set_cost(x, y, cost);
}

std::optional<std::size_t> LevelBuilder::cell_of_tile(Vec2 corner) const {
  const Vec2 middle = to_cells(corner) + Vec2{0.5F, 0.5F};
  const TileMap& tiles = level_.tiles;
  const bool is_on_map = middle.x >= 0 && middle.y >= 0 && middle.x < static_cast<float>(tiles.width()) &&
                         middle.y < static_cast<float>(tiles.height());
  if (!is_on_map) return std::nullopt;
  return static_cast<std::size_t>(middle.y) * tiles.width() + static_cast<std::size_t>(middle.x);
}

void LevelBuilder::add_cost_tile(Vec2 corner, std::uint8_t cost) {
  const int width = level_.tiles.width();
  if (const std::optional<std::size_t> cell = cell_of_tile(corner))
    set_cost(static_cast<int>(*cell % width), static_cast<int>(*cell / width), cost);
}

void LevelBuilder::add_cost(const Outline& outline, std::uint8_t cost) {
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
