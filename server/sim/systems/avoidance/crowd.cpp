#include "server/sim/systems/avoidance/avoidance.h"

#include "server/sim/core/lanes.h"

namespace drover {
namespace {

/// A body that reaches further than this in a tick is an outlier. It goes by the most numerous kind that avoids.
float max_usual_reach(const WorldView& world) {
  constexpr float kTimesUsual = 3;
  float reach = kUnlimited;
  std::uint32_t most = 0;
  for (std::size_t id = 0; id < world.tables.kinds.size(); ++id) {
    const Kind& kind = world.tables.kinds[id];
    const std::uint32_t population = world.agents.population(static_cast<KindId>(id));
    if (!kind.definition.avoidance || population <= most) continue;
    most = population;
    reach = kTimesUsual * (kind.limits.radius + kind.limits.max_speed * world.tables.tick_s());
  }
  return reach;
}

void observe_body(const WorldView& world, Row row, AvoidanceBody& body) {
  const Agents& agents = world.agents;
  const Tag& tag = agents.tags[row];
  const KindDefinition& kind = world.tables.kinds[tag.kind].definition;
  body.radius = kind.radius;
  body.position = agents.now.position(row);
  body.velocity = agents.now.velocity(row);
  body.id = tag.id;
  const CrowdMemory* memory = kind.avoidance ? &world.components.crowd_memories[tag.slot] : nullptr;
  const bool is_rooted = world.components.speed_scale(tag.slot) == 0;
  const bool is_active = memory != nullptr && !tag.has(Tag::Flag::kAsleep) && !is_rooted;
  body.intent = is_active ? memory->intent : Intent{body.velocity};
  body.wish = is_active ? memory->wish : body.velocity;
  body.priority = is_active ? memory->priority : 0;
  body.inverse_mass = memory != nullptr ? 1 / kind.mass : 0;
  // Two rooted bodies that overlap must still part, so neither is wholly immovable.
  if (is_rooted) body.inverse_mass *= 1e-12F;
  body.shortfall = memory != nullptr && memory->settled ? memory->shortfall : -1;
}

void find_outliers(const WorldView& world, Crowd& crowd) {
  const float limit = max_usual_reach(world);
  const Kinematics& now = world.agents.now;
  const auto speed = [&](std::size_t row) { return length(Vec2{now.vx[row], now.vy[row]}); };
  crowd.widest = greatest_in_lanes(world.agents.size(), [&](std::size_t row) { return crowd.radius[row]; });
  crowd.fastest = greatest_in_lanes(world.agents.size(), speed);
  crowd.outliers.clear();
  std::vector<Box> boxes;
  if (crowd.widest + crowd.fastest * crowd.tick_s > limit) {
    crowd.widest = crowd.fastest = 0;
    for (Row row = 0; row < world.agents.size(); ++row) {
      if (const float reach = crowd.radius[row] + speed(row) * crowd.tick_s; reach > limit) {
        crowd.outliers.push_back(row);
        crowd.x[row] = Crowd::kOutlierX;
        boxes.push_back(Box::around(now.position(row), reach));
      } else {
        crowd.widest = greater(crowd.widest, crowd.radius[row]);
        crowd.fastest = greater(crowd.fastest, speed(row));
      }
    }
  }
  crowd.outlier_index = BoxIndex(boxes);
}

}  // namespace

void observe_crowd(const WorldView& world, Crowd& crowd) {
  if (!world.tables.has_avoidance) return;
  const Agents& agents = world.agents;
  for (std::vector<float>* column : {&crowd.x, &crowd.y, &crowd.radius}) column->resize(agents.size() + kMaxLanes);
  crowd.bodies.resize(agents.size());
  crowd.tick_s = world.tables.tick_s();
  world.execution.for_each_range(agents.size(), [&](Row begin, Row end) {
    for (Row row = begin; row < end; ++row) {
      observe_body(world, row, crowd.bodies[row]);
      crowd.x[row] = agents.now.x[row];
      crowd.y[row] = agents.now.y[row];
      crowd.radius[row] = crowd.bodies[row].radius;
    }
  });
  find_outliers(world, crowd);
}

}  // namespace drover
