#include "tests/support/scene.h"

namespace drover {

float Film::seconds_until(const std::function<bool(const Shot&)>& holds) const {
  const auto found = std::ranges::find_if(shots, holds);
  return found == shots.end() ? kUnlimited : static_cast<float>(found - shots.begin()) / static_cast<float>(tick_rate);
}

float Film::most(const std::function<float(const Shot&)>& measure, float from_s) const {
  float result = -kUnlimited;
  for (const Shot& shot : std::span(&at(from_s), &last() + 1)) {
    const float value = measure(shot);
    if (std::isnan(value)) return value;
    result = std::max(result, value);
  }
  return result;
}

float Film::least(const std::function<float(const Shot&)>& measure, float from_s) const {
  return -most([&](const Shot& shot) { return -measure(shot); }, from_s);
}

std::size_t Film::visited(std::size_t agent, const std::vector<Vec2>& points, float slack) const {
  std::size_t reached = 0;
  for (const Shot& shot : shots) {
    while (reached < points.size() && distance(shot[agent].position, points[reached]) < slack) ++reached;
  }
  return reached;
}

float closest_pair(const Film::Shot& shot) {
  float least = kUnlimited;
  for (std::size_t a = 0; a < shot.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) least = std::min(least, length_squared(shot[a].position - shot[b].position));
  }
  return std::sqrt(least);
}

TestScene::TestScene(Setting setting)
    : turn_(direction_of(to_radians(static_cast<float>(setting.turn_deg)))), steering_rate_(setting.steering_rate) {
  definition.world = {.size = kOrigin * 2, .tick_rate = setting.tick_rate};
}

std::vector<Vec2> TestScene::placed(std::vector<Vec2> points) const {
  for (Vec2& point : points) point = placed(point);
  return points;
}

KindDefinition& TestScene::add_kind(const std::string& name, const std::vector<Behavior::Rule>& rules) {
  KindDefinition& kind = definition.kinds.emplace_back(KindDefinition{.name = name});
  kind.steering_rate = steering_rate_;
  for (const Behavior::Rule& rule : rules) kind.behaviors.push_back({rule});
  return kind;
}

SpawnDefinition& TestScene::spawn(const std::string& kind, Vec2 at, Vec2 velocity) {
  SpawnDefinition& spawn =
      definition.spawns.emplace_back(SpawnDefinition{.kind = {kind}, .at = placed(at), .velocity = turned(velocity)});
  if (velocity == Vec2{}) spawn.heading_deg = to_degrees(angle_of(turn_));
  return spawn;
}

void TestScene::spawn_with_goal(const std::string& kind, Vec2 at, Vec2 goal, Vec2 velocity) {
  spawn(kind, at, velocity).goal = placed(goal);
}

ObstacleDefinition& TestScene::add_disc(Vec2 center, float radius) {
  return definition.obstacles.emplace_back(ObstacleDefinition{.circle = CircleDefinition{placed(center), radius}});
}

void TestScene::add_wall(const std::vector<Vec2>& points) { definition.obstacles.push_back({.wall = placed(points)}); }
void TestScene::add_polygon(const std::vector<Vec2>& points) {
  definition.obstacles.push_back({.polygon = placed(points)});
}

void TestScene::add_path(const std::string& name, const std::vector<Vec2>& points, bool loop) {
  definition.paths.push_back({name, placed(points), loop});
}

Film TestScene::run(float seconds, const std::function<void(World&)>& before_tick) const {
  World world(definition);
  Film film{.tick_rate = static_cast<int>(definition.world.tick_rate)};
  const Vec2 back{turn_.x, -turn_.y};
  const auto ticks = static_cast<std::uint64_t>(std::lround(seconds / dt()));
  for (;; world.step()) {
    if (before_tick) before_tick(world);
    Film::Shot& shot = film.shots.emplace_back();
    world.for_each_agent([&](const AgentInfo& agent) {
      const Body& body = agent.body;
      shot.push_back(
          {rotate(body.position - kOrigin, back), rotate(body.velocity, back), rotate(body.heading, back), body.id});
    });
    if (world.tick() == ticks) break;
  }
  film.events.assign(world.events().begin(), world.events().end());
  return film;
}

}  // namespace drover
