// Everything that a world is made from: a scenario file, as plain values.
#pragma once

#include <memory>

#include "common/geometry/arena.h"
#include "server/sim/definition/behavior.h"
#include "server/sim/definition/field.h"
#include "server/sim/definition/ids.h"
#include "server/sim/definition/transition.h"

namespace drover {

inline constexpr std::int64_t kMaxAgents = 4'000'000;
inline constexpr std::size_t kMaxKinds = 1'024;
inline constexpr std::size_t kMaxBehaviors = 64;
inline constexpr std::size_t kMaxStates = 64;
inline constexpr std::size_t kMaxValues = 32;
inline constexpr std::size_t kMaxActions = 64;
inline constexpr std::int64_t kScenarioFormat = 1;
inline constexpr std::string_view kPlayerKindName = "player";

/// Which clients are sent a value.
enum class Visible : std::uint8_t { kAll, kTeam, kOwner, kServer };

/// A named number that the world, or each player or agent of a kind, carries.
struct ValueDefinition {
  std::string name;
  float initial = 0;
  std::optional<float> min;
  std::optional<float> max;
  Visible visible = Visible::kAll;

  [[nodiscard]] float clamp(float value) const {
    return std::clamp(value, min.value_or(-kUnlimited), max.value_or(kUnlimited));
  }

  friend bool operator==(const ValueDefinition&, const ValueDefinition&) = default;
};

struct WorldSettings {
  Vec2 size;
  Edges edges = Edges::kWall;
  std::int64_t tick_rate = 60;
  std::optional<std::int64_t> snapshot_rate;
  std::int64_t seed = 1;
  std::int64_t planning_budget = 3'000'000;
  float field_cache_mib = 64;
  bool fog = false;

  std::vector<ValueDefinition> values;

  // Whoever reads the scenario loads the map and the script that these describe.
  std::string map;
  float cell_size = 1;
  std::string collision_layer;
  std::vector<std::string> solid_layers;
  bool top_tile_decides = false;
  std::string level;
  std::string rules;
  std::int64_t rules_budget = 2'000'000;
  std::int64_t rules_memory_mib = 64;

  [[nodiscard]] int snapshots_per_second() const {
    return static_cast<int>(snapshot_rate.value_or(std::min<std::int64_t>(20, tick_rate)));
  }

  friend bool operator==(const WorldSettings&, const WorldSettings&) = default;
};

struct PlayerSettings {
  float radius = 0.5F;
  float mass = 1;
  float max_speed = 8;
  std::optional<Box> spawn;
  float view_radius = 45;
  std::int64_t team = kNoTeam;
  std::optional<float> sight;
  float fade_time_s = 0.5F;
  std::vector<ValueDefinition> values;

  friend bool operator==(const PlayerSettings&, const PlayerSettings&) = default;
};

enum class Motion : std::uint8_t { kDynamic, kKinematic };
enum class Blend : std::uint8_t { kSum, kPriority };
/// How clients are asked to draw a kind.
enum class Figure : std::uint8_t { kAuto, kArrow, kDart, kDiamond, kSquare, kDisc };

struct StateDefinition {
  std::string name;
  std::optional<float> max_speed;
  float min_time_s = 0.25F;
  std::optional<Color> color;
  std::vector<Behavior> behaviors;
  std::vector<Transition> transitions;

  friend bool operator==(const StateDefinition&, const StateDefinition&) = default;
};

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
  float time_gap_s = 0;
  float max_turn_rate_deg = kUnlimited;
  float max_turn_acceleration_deg = kUnlimited;
  float fade_time_s = 0.5F;
  float stuck_time_s = 2;
  std::optional<float> steering_rate;
  std::optional<float> slow_distance;
  float slow_rate = 5;
  std::optional<float> sleep_distance;
  float wake_time_s = 5;
  std::int64_t team = kNoTeam;
  float sight = 0;
  bool targetable = true;
  std::vector<Reference> contacts;
  std::optional<float> lifetime_s;
  std::optional<Color> color;
  Figure figure = Figure::kAuto;
  bool show_sight = false;
  std::vector<Behavior> behaviors;  ///< These act in every state, after the state's own.
  std::vector<StateDefinition> states;
  std::string initial_state;
  std::vector<Transition> transitions;  ///< These are tested in every state, before the state's own.
  std::vector<ValueDefinition> values;

  friend bool operator==(const KindDefinition&, const KindDefinition&) = default;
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
  std::string state;
  NamedNumbers values;
  std::optional<std::int64_t> team;
  AgentId owner = kNoAgent;
  Reference path;

  friend bool operator==(const SpawnDefinition&, const SpawnDefinition&) = default;
};

struct CircleDefinition {
  Vec2 center;
  float radius = 0;

  friend bool operator==(const CircleDefinition&, const CircleDefinition&) = default;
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
  bool open = false;  ///< How a door starts. Whether it is open now is part of the world's state.
  std::optional<float> open_for_s;
  std::optional<float> closed_for_s;
  ObstacleId id = 0;  ///< Not a setting: a world numbers its obstacles.

  friend bool operator==(const ObstacleDefinition&, const ObstacleDefinition&) = default;
};

struct PathDefinition {
  std::string name;
  std::vector<Vec2> points;
  bool loop = false;
  bool from_map = false;
};

/// Has exactly one of the three shapes.
struct ZoneDefinition {
  std::string name;
  std::optional<Box> area;
  std::optional<CircleDefinition> circle;
  std::vector<Vec2> polygon;
  std::vector<Reference> of;
  std::optional<Color> color;

  friend bool operator==(const ZoneDefinition&, const ZoneDefinition&) = default;
};

struct ActionDefinition {
  /// What a client that knows no game asks of the person, and sends as the action's data.
  enum class Takes : std::uint8_t { kAim, kSelection, kChoice, kText };

  std::string name;
  float rate = 10;
  Takes takes = Takes::kAim;
  std::vector<std::string> choices;
  std::string key;

  friend bool operator==(const ActionDefinition&, const ActionDefinition&) = default;
};

struct Definition {
  WorldSettings world;
  PlayerSettings player;
  std::vector<KindDefinition> kinds;
  std::vector<SpawnDefinition> spawns;
  std::vector<ObstacleDefinition> obstacles;
  std::vector<PathDefinition> paths;
  std::vector<FieldDefinition> fields;
  std::vector<ZoneDefinition> zones;
  std::vector<ActionDefinition> actions;

  // These three come from the map, if there is one.
  std::shared_ptr<const TileMap> tiles;
  std::vector<Obstacle> map_shapes;
  std::shared_ptr<const Places> places;

  ObstacleId last_obstacle_id = 0;
};

/// Whether two obstacles agree in all but their ids and whether they start open.
bool is_same_obstacle(const ObstacleDefinition& a, ObstacleDefinition b);

Parameters parameters(WorldSettings& world);
Parameters parameters(PlayerSettings& player);
Parameters parameters(KindDefinition& kind);
Parameters parameters(SpawnDefinition& spawn);
Parameters parameters(CircleDefinition& circle);
Parameters parameters(ObstacleDefinition& obstacle);
Parameters parameters(PathDefinition& path);
Parameters parameters(StateDefinition& state);
Parameters parameters(ValueDefinition& value);
Parameters parameters(ZoneDefinition& zone);
Parameters parameters(ActionDefinition& action);

}  // namespace drover
