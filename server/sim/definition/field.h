// The settings of each vector field. systems/steering/fields.h samples them.
#pragma once

#include "server/sim/definition/ranges.h"

namespace drover {

struct UniformField {
  static constexpr std::string_view kType = "uniform";
  Vec2 vector;
};

struct VortexField {
  static constexpr std::string_view kType = "vortex";
  Vec2 at;
  float strength = 5;
  float radius = 10;
  float range = kUnlimited;
};

struct GridField {
  static constexpr std::string_view kType = "grid";
  std::optional<Box> area;
  std::int64_t columns = 1;
  std::vector<Vec2> vectors;
};

struct RepelField {
  static constexpr std::string_view kType = "repel";
  static constexpr std::string_view kObstacles = "obstacles";
  static constexpr float kCrowdRange = 20;

  std::optional<Vec2> at;
  Reference from;
  float strength = 20;
  std::optional<float> range;

  [[nodiscard]] bool from_obstacles() const { return from.name == kObstacles; }
  [[nodiscard]] bool from_agents() const { return !at && !from_obstacles(); }
  [[nodiscard]] float reach() const { return range.value_or(at ? kUnlimited : kCrowdRange); }
};

struct FieldDefinition {
  using Rule = std::variant<UniformField, VortexField, GridField, RepelField>;

  std::string name;
  Rule rule;
};

Parameters parameters(FieldDefinition& field);

}  // namespace drover
