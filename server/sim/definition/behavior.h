// The settings of each steering behaviour. The rules themselves are in ../steering.
#pragma once

#include "server/sim/definition/ranges.h"

namespace drover {

/// How far and how widely an agent looks.
struct Sight {
  float radius = kUnlimited;
  float angle_deg = 360;
};

/// The part that all behaviours with a target share.
struct Targeted {
  Target target;
  Sight sight;
};

/// The part that the flocking behaviours share.
struct Neighborly {
  Sight sight{.radius = 5};
  std::vector<Reference> of;  ///< Empty for the behaviour's default.
};

struct Seek : Targeted {
  static constexpr std::string_view kType = "seek";
};

struct Flee : Targeted {
  static constexpr std::string_view kType = "flee";
};

struct Arrive : Targeted {
  static constexpr std::string_view kType = "arrive";
  float stop_distance = 0;
};

struct Pursue : Targeted {
  static constexpr std::string_view kType = "pursue";
  float max_prediction_s = 2;
};

struct Evade : Targeted {
  static constexpr std::string_view kType = "evade";
  float max_prediction_s = 2;
};

struct Face : Targeted {
  static constexpr std::string_view kType = "face";
};

struct MatchHeading : Targeted {
  static constexpr std::string_view kType = "match_heading";
};

struct Wander {
  static constexpr std::string_view kType = "wander";
  float circle_distance = 4;
  float circle_radius = 2;
  float drift_time_s = 1.5F;
  float pace = 1;
};

struct Jitter {
  static constexpr std::string_view kType = "jitter";
  float strength = 5;
  float interval_s = 0.1F;
};

struct Separation : Neighborly {
  static constexpr std::string_view kType = "separation";
  float strength = 20;
};

struct Alignment : Neighborly {
  static constexpr std::string_view kType = "alignment";
};

struct Cohesion : Neighborly {
  static constexpr std::string_view kType = "cohesion";
  float strength = 1.5F;
};

struct AvoidObstacles {
  static constexpr std::string_view kType = "avoid_obstacles";
  float look_ahead_s = 0.75F;
  float margin = 0.5F;
};

struct Hide : Targeted {
  static constexpr std::string_view kType = "hide";
  float search_radius = 30;
  float margin = 1;
};

struct Interpose : Targeted {
  static constexpr std::string_view kType = "interpose";
  Target other;
  float share = 0.5F;
};

struct FollowLeader : Targeted {
  enum class Formation : std::uint8_t { kLine, kWedge, kRing, kColumn };

  static constexpr std::string_view kType = "follow_leader";
  Formation formation = Formation::kWedge;
  float spacing = 2;
};

struct FollowPath {
  static constexpr std::string_view kType = "follow_path";
  Reference path;
  float tolerance = 0.5F;
  Reference wait_for;
  float wait_distance = 10;
};

struct FollowField {
  enum class Mode : std::uint8_t { kVelocity, kForce, kPush };

  static constexpr std::string_view kType = "field";
  std::vector<Reference> fields;
  Mode mode = Mode::kVelocity;
};

struct Navigate : Targeted {
  static constexpr std::string_view kType = "navigate";
  float stop_distance = 0;
  float crowd_cost = 0;
};

struct Behavior {
  using Rule =
      std::variant<Seek, Flee, Arrive, Pursue, Evade, Face, MatchHeading, Wander, Jitter, Separation, Alignment,
                   Cohesion, AvoidObstacles, Hide, Interpose, FollowLeader, FollowPath, FollowField, Navigate>;

  Rule rule;
  float weight = 1;
  bool enabled = true;

  [[nodiscard]] std::string_view type() const { return type_name(rule); }
  [[nodiscard]] bool acts() const { return enabled && weight > 0; }
};

/// The rule's own settings, and then `weight` and `enabled`.
Parameters parameters(Behavior& behavior);

}  // namespace drover
