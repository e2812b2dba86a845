// A small scene, laid out round the origin and then turned and moved into a larger world.
#pragma once

#include <functional>

#include "common/geometry/trigonometry.h"
#include "server/sim/systems/steering/behaviors/all.h"
#include "server/sim/world.h"

namespace drover {

struct Setting {
  int turn_deg = 0;
  int tick_rate = 30;
  std::optional<float> steering_rate;  ///< Of every kind.
};

/// Every agent at every tick, in the scene's own coordinates.
struct Film {
  using Shot = std::vector<Body>;  ///< In spawn order.

  std::vector<Shot> shots;
  std::vector<Event> events;
  int tick_rate = 0;

  [[nodiscard]] const Shot& last() const { return shots.back(); }
  [[nodiscard]] const Shot& at(float seconds) const {
    return shots.at(std::lround(seconds * static_cast<float>(tick_rate)));
  }
  /// Infinite if it never holds.
  [[nodiscard]] float seconds_until(const std::function<bool(const Shot&)>& holds) const;
  [[nodiscard]] float most(const std::function<float(const Shot&)>& measure, float from_s = 0) const;
  [[nodiscard]] float least(const std::function<float(const Shot&)>& measure, float from_s = 0) const;
  /// How many of the points an agent came within `slack` of, in order.
  [[nodiscard]] std::size_t visited(std::size_t agent, const std::vector<Vec2>& points, float slack) const;

  template <typename What>
  [[nodiscard]] std::ptrdiff_t count() const {
    return std::ranges::count_if(events, [](const Event& event) { return std::holds_alternative<What>(event); });
  }
};

float closest_pair(const Film::Shot& shot);

class TestScene {
 public:
  explicit TestScene(Setting setting = {});

  [[nodiscard]] Vec2 turned(Vec2 vector) const { return rotate(vector, turn_); }
  [[nodiscard]] Vec2 placed(Vec2 point) const { return kOrigin + turned(point); }
  [[nodiscard]] std::vector<Vec2> placed(std::vector<Vec2> points) const;
  [[nodiscard]] Target spot(Vec2 point) const { return Target::at(placed(point)); }
  [[nodiscard]] float dt() const { return 1 / static_cast<float>(definition.world.tick_rate); }
  /// From one steering of an agent to its next.
  [[nodiscard]] float steering_s() const { return steering_rate_ ? 1 / *steering_rate_ : dt(); }

  /// What these return is good until the next call.
  KindDefinition& add_kind(const std::string& name, const std::vector<Behavior::Rule>& rules = {});
  SpawnDefinition& spawn(const std::string& kind, Vec2 at, Vec2 velocity = {});
  void spawn_with_goal(const std::string& kind, Vec2 at, Vec2 goal, Vec2 velocity = {});
  ObstacleDefinition& add_disc(Vec2 center, float radius);
  void add_wall(const std::vector<Vec2>& points);
  void add_polygon(const std::vector<Vec2>& points);
  void add_path(const std::string& name, const std::vector<Vec2>& points, bool loop = false);

  /// `before_tick` may apply commands.
  [[nodiscard]] Film run(float seconds, const std::function<void(World&)>& before_tick = {}) const;

  Definition definition;

 private:
  static constexpr Vec2 kOrigin{200, 200};

  Vec2 turn_;
  std::optional<float> steering_rate_;
};

/// A behaviour with a target, and otherwise its defaults.
template <typename Rule>
Rule aimed(Target target, Sight sight = {}) {
  Rule rule;
  rule.target = std::move(target);
  rule.sight = sight;
  return rule;
}

template <typename Rule>
Rule within(float radius, float angle_deg = 360) {
  Rule rule;
  rule.sight = {radius, angle_deg};
  return rule;
}

}  // namespace drover
