// The movement rule against tests/vectors/movement.txt, which every client that predicts must pass too.
#include <gtest/gtest.h>

#include <sstream>

#include "common/geometry/walk.h"
#include "tests/support/process.h"

namespace drover {
namespace {

template <typename Value>
Value read_field(std::istream& fields) {
  Value value{};
  if (!(fields >> value)) throw std::invalid_argument("a line of movement.txt lacks a field");
  return value;
}

Vec2 read_point(std::istream& fields) { return {read_field<float>(fields), read_field<float>(fields)}; }

/// Reads to the end of the line.
std::vector<Vec2> read_points(std::istream& fields) {
  std::vector<Vec2> points;
  for (Vec2 point; fields >> point.x >> point.y;) points.push_back(point);
  return points;
}

Obstacle read_obstacle(const std::string& shape, std::istream& fields) {
  if (shape == "circle") return {.points = {read_point(fields)}, .radius = read_field<float>(fields)};
  if (shape == "polygon") return {.shape = Obstacle::Shape::kPolygon, .points = read_points(fields)};
  if (shape == "wall") return {.shape = Obstacle::Shape::kWall, .points = read_points(fields)};
  if (shape != "track") throw std::invalid_argument("movement.txt has the unknown word " + shape);
  const bool loops = read_field<std::string>(fields) == "loop";
  Obstacle circle{.points = {Vec2{}}, .radius = read_field<float>(fields)};
  circle.track.speed = read_field<float>(fields);
  circle.track.start = read_field<float>(fields);
  circle.track.path = Path(read_points(fields), loops);
  return circle;
}

std::shared_ptr<const TileMap> read_map(std::istream& fields) {
  const auto cell_size = read_field<float>(fields);
  std::vector<std::string> rows;
  for (std::string row; fields >> row;) rows.push_back(row);
  auto map = std::make_shared<TileMap>(static_cast<int>(rows.at(0).size()), static_cast<int>(rows.size()), cell_size);
  for (int y = 0; y < map->height(); ++y) {
    for (int x = 0; x < map->width(); ++x) {
      if (rows[y].at(x) == 'X') map->set_cost(x, y, TileMap::kBlocked);
    }
  }
  return map;
}

/// What the lines since the last "arena" have said.
struct Ground {
  Vec2 size;
  Edges edges = Edges::kWall;
  std::vector<Obstacle> obstacles;
  std::shared_ptr<const TileMap> map;
  double time_s = 0;
  float radius = 0.5F;
};

void read_ground(const std::string& word, std::istream& fields, Ground& ground) {
  if (word == "arena") {
    ground = {.size = read_point(fields)};
    ground.edges = read_field<std::string>(fields) == "wrapping" ? Edges::kWrap : Edges::kWall;
  } else if (word == "map") {
    ground.map = read_map(fields);
  } else if (word == "time") {
    ground.time_s = read_field<double>(fields);
  } else if (word == "radius") {
    ground.radius = read_field<float>(fields);
  } else {
    ground.obstacles.push_back(read_obstacle(word, fields));
  }
}

/// Reads a walk's start, wanted place and allowance, and returns where the walk ends.
Vec2 end_of_walk(const Ground& ground, std::istream& fields) {
  Arena arena(ground.size, ground.edges, ground.obstacles, ground.map);
  arena.set_time(ground.time_s);
  const Vec2 from = read_point(fields);
  const Vec2 wanted = read_point(fields);
  return walk_toward(arena, from, ground.radius, wanted, read_field<float>(fields)).position;
}

TEST(Vectors, WalksEndWherePublished) {
  std::istringstream file(read_text(source_folder() / "tests/vectors/movement.txt"));
  Ground ground;
  float tolerance = 0;
  int walks = 0;
  int line_number = 0;
  for (std::string line; std::getline(file, line);) {
    ++line_number;
    std::istringstream fields(line.substr(0, line.find('#')));
    std::string word;
    if (!(fields >> word)) continue;
    if (word == "tolerance") {
      tolerance = read_field<float>(fields);
    } else if (word == "walk") {
      const Vec2 end = end_of_walk(ground, fields);
      EXPECT_LE(distance(end, read_point(fields)), tolerance)
          << "line " << line_number << " ends at " << end.x << ' ' << end.y << ": " << line;
      ++walks;
    } else {
      read_ground(word, fields, ground);
    }
  }
  EXPECT_GE(walks, 70);
}

}  // namespace
}  // namespace drover
