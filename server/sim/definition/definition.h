// Everything that a world is made from: a scenario file, as plain values.
#pragma once

#include "common/geometry/arena.h"
#include "server/sim/definition/behavior.h"
#include "server/sim/definition/field.h"

namespace drover {

inline constexpr std::int64_t kMostAgents = 4'000'000;
inline constexpr std::size_t kMostKinds = 1'024;
inline constexpr std::size_t kMostBehaviors = 64;
inline constexpr std::string_view kPlayerKindName = "player";

struct WorldSettings {
  Vec2 size;
  Edges edges = Edges::kWall;
  std::int64_t tick_rate = 60;
  std::optional<std::int64_t> snapshot_rate;
  std::int64_t seed = 1;
  std::int64_t planning_budget = 3'000'000;
  float field_cache_mib = 64;

  // Whoever reads the scenario loads the map that these describe.
  std::string map;
  float cell_size = 1;
  std::string collision_layer;

  [[nodiscard]] int snapshots_per_second() const {
    return static_cast<int>(snapshot_rate.value_or(std::min<std::int64_t>(20, tick_rate)));
  }
};

struct PlayerSettings {
  float radius = 0.5F;
  float mass = 1;
  float max_speed = 8;
  std::optional<Box> spawn;
  float view_radius = 45;
};

enum class Motion : std::uint8_t { kDynamic, kKinematic };
enum class Blend : std::uint8_t { kSum, kPriority };
/// How clients are asked to draw a kind.
enum class Figure : std::uint8_t { kAuto, kArrow, kDart, kDiamond, kSquare, kDisc };

struct KindDefinition {
  std::string name;
  float radius = 0.5F;
  float mass = 1;
  float max_speed = 5;
  float max_force = 10;
  float response_time_s = 0.1F;
  Motion motion = Motion::kDynamic;
  Blend blend = Blend::kSum;
  bool avoidance = false;
  float avoidance_horizon_s = 1.5F;
  float max_turn_rate_deg = kUnlimited;
  float max_turn_acceleration_deg = kUnlimited;
  float fade_time_s = 0.5F;
  float stuck_time_s = 2;
  std::optional<Color> color;
  Figure figure = Figure::kAuto;
  std::vector<Behavior> behaviors;
};

struct SpawnDefinition {
  Reference kind;
  std::int64_t count = 1;
  std::optional<Vec2> at;
  std::optional<Box> area;
  std::optional<float> speed;
  std::optional<Vec2> velocity;
  std::optional<float> heading_deg;
  std::optional<Vec2> goal;
  std::optional<Vec2> impulse;
};

struct CircleDefinition {
  Vec2 center;
  float radius = 0;
};

/// Has exactly one of the three shapes.
struct ObstacleDefinition {
  std::optional<CircleDefinition> circle;
  std::vector<Vec2> polygon;
  std::vector<Vec2> wall;
  float mass = 1;
  Reference path;
  float speed = 2;
  std::string name;
  bool open = false;
  std::optional<float> open_for_s;
  std::optional<float> closed_for_s;
};

struct PathDefinition {
  std::string name;
  std::vector<Vec2> points;
  bool loop = false;
};

struct Definition {
  WorldSettings world;
  PlayerSettings player;
  std::vector<KindDefinition> kinds;
  std::vector<SpawnDefinition> spawns;
  std::vector<ObstacleDefinition> obstacles;
  std::vector<PathDefinition> paths;
  std::vector<FieldDefinition> fields;

  /// From the map, if there is one.
  std::shared_ptr<const TileMap> tiles;
  std::vector<Obstacle> map_shapes;
};

Parameters parameters(WorldSettings& world);
Parameters parameters(PlayerSettings& player);
Parameters parameters(KindDefinition& kind);
Parameters parameters(SpawnDefinition& spawn);
Parameters parameters(CircleDefinition& circle);
Parameters parameters(ObstacleDefinition& obstacle);
Parameters parameters(PathDefinition& path);

}  // namespace drover
