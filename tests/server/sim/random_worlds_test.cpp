// What must hold in any world at all. Settings are drawn from their declarations, so a new one is covered at once.
#include <hwy/targets.h>

#include "common/geometry/polygon.h"
#include "common/geometry/trigonometry.h"
#include "common/jobs/thread_pool.h"
#include "server/sim/systems/steering/behaviors/all.h"
#include "server/sim/world.h"
#include "tests/support/agents.h"
#include "tests/support/property.h"

namespace drover {
namespace {

constexpr Box kArea{{0, 0}, {60, 60}};
constexpr int kKinds = 3;

std::string draw_kind_name() { return draw_int(0, 5) == 0 ? "player" : std::to_string(draw_int(0, kKinds)); }

/// Leaves most values at their defaults, and gives the rest ordinary or extreme ones.
void draw_values(const Parameters& declared) {
  for (const Parameter& parameter : declared) {
    const Parameter::Value& value = parameter.value;
    const auto least = static_cast<float>(parameter.range.min);
    const auto most = static_cast<float>(parameter.range.max);
    if (const auto* target = std::get_if<Target*>(&value)) {
      **target = std::array{Target::nearest(draw_kind_name()), Target::goal(), Target::at(draw_point(kArea))}.at(
          draw_int(0, 3));
    } else if (const auto* choice = std::get_if<Choice>(&value)) {
      choice->choose(draw_int(0, static_cast<int>(choice->names.size())));
    } else if (const auto* number = std::get_if<float*>(&value); number != nullptr && draw_int(0, 3) == 0) {
      **number = std::array{least, most, draw_float(std::max(least, -20.F), std::min(most, 20.F))}.at(
          std::min(draw_int(0, 6), 2));
    }
  }
}

Behavior draw_behavior() {
  const std::vector<BehaviorRule>& rules = behavior_types();
  Behavior behavior{rules[draw_int(0, static_cast<int>(rules.size()))]};
  draw_values(parameters(behavior));
  if (auto* rule = behavior.rule.as<MatchHeading>()) rule->target = Target::nearest(draw_kind_name());
  if (auto* rule = behavior.rule.as<FollowLeader>()) rule->target = Target::nearest(draw_kind_name());
  if (auto* rule = behavior.rule.as<FollowPath>()) rule->path = {"way"};
  if (auto* rule = behavior.rule.as<FollowField>()) rule->fields = {{"repel"}, {"vortex"}};
  return behavior;
}

/// A closed pen stands in the middle, among other obstacles.
Definition draw_definition(int agents) {
  Definition definition{.world = {.size = kArea.max,
                                  .edges = draw_flag() ? Edges::kWall : Edges::kWrap,
                                  .tick_rate = draw_int(1, 100),
                                  .seed = draw_int(0, 1000)}};
  definition.paths.push_back({"way", {{1, 1}, draw_point(kArea), draw_point(kArea), {59, 50}}, draw_flag()});
  definition.fields = {{"repel", RepelField{.from = {draw_flag() ? draw_kind_name() : "obstacles"}}},
                       {"vortex", VortexField{.at = draw_point(kArea)}}};
  for (FieldDefinition& field : definition.fields) draw_values(parameters(field));
  definition.obstacles = {{.wall = {{20, 22}, {40, 20}, {30, 30}, {41, 40}, {19, 38}, {20, 22}}},
                          {.polygon = {{5, 5}, {15, 6}, {8, 9}, {6, 15}}},
                          {.wall = {draw_point(kArea), draw_point(kArea) + Vec2{0, 61}}},
                          {.circle = CircleDefinition{draw_point(kArea), draw_float(0.1F, 6)},
                           .path = {draw_flag() ? "way" : ""},
                           .speed = draw_float(0, 30)}};
  for (int id = 0; id < kKinds; ++id) {
    KindDefinition& kind = definition.kinds.emplace_back(KindDefinition{.name = std::to_string(id)});
    draw_values(parameters(kind));
    kind.radius = std::clamp(kind.radius, 0.1F, 1.5F);
    kind.avoidance = draw_flag();
    kind.max_speed = std::min(kind.max_speed, 200.F);
    for (int count = draw_int(0, 6); count > 0; --count) {
      const Behavior behavior = draw_behavior();
      const auto same = [&](const Behavior& other) { return other.type() == behavior.type(); };
      const auto* navigate = behavior.rule.as<Navigate>();
      const bool allowed = navigate == nullptr || navigate->target.kind.name != kind.name;
      if (allowed && std::ranges::none_of(kind.behaviors, same)) kind.behaviors.push_back(behavior);
    }
    definition.spawns.push_back(
        {.kind = {kind.name}, .count = agents, .speed = kind.max_speed / 2, .goal = draw_point(kArea)});
    definition.spawns.push_back({.kind = {kind.name}, .count = 3, .at = draw_point(kArea)});
  }
  return definition;
}

bool is_pushed(const KindDefinition& kind) {
  return std::ranges::any_of(kind.behaviors, [](const Behavior& behavior) {
    const auto* field = behavior.rule.as<FollowField>();
    return field != nullptr && field->mode == FollowField::Mode::kPush;
  });
}

TEST(RandomWorlds, StayFiniteAndWithinTheirLimitsOfSpeedAndForce) {
  expect_property(300, [] {
    Definition definition = draw_definition(8);
    definition.obstacles.clear();  // a wall may stop an agent harder than its own force could
    definition.world.edges = Edges::kWrap;
    World world(definition);
    world.apply(Join{});
    for (int tick = 0; tick < 30; ++tick) {
      const std::vector<AgentInfo> agents = agents_of(world);
      world.step();
      for (const AgentInfo& before : agents) {
        const Body body = world.find(before.body.id).value();
        const KindDefinition& kind = world.kind(before.kind);
        RC_ASSERT(kArea.contains(body.position) && is_finite(body.velocity) &&
                  std::abs(length(body.heading) - 1) < 1e-4F);
        if (is_pushed(kind)) continue;
        RC_ASSERT(length(body.velocity) <= kind.max_speed * 1.0001F);
        const float most_change = kind.max_force / kind.mass / static_cast<float>(definition.world.tick_rate);
        RC_ASSERT(kind.motion == Motion::kKinematic || kind.avoidance ||
                  distance(body.velocity, before.body.velocity) <= most_change * 1.001F + 1e-4F);
      }
    }
  });
}

TEST(RandomWorlds, LetNobodyThroughAWall) {
  expect_property(200, [] {
    const Definition definition = draw_definition(10);
    World world(definition);
    const AgentId player = world.apply(Join{}).agent;
    const auto is_penned = [&](AgentId id) {
      return encloses(definition.obstacles[0].wall, world.find(id).value().position);
    };
    std::vector<bool> penned;
    for (AgentId id = 1; id <= player; ++id) penned.push_back(is_penned(id));
    for (int tick = 0; tick < 30; ++tick) {
      world.apply(
          Impulse{static_cast<AgentId>(draw_int(1, static_cast<int>(player))), draw_point(Box::around({}, 500))});
      world.apply(MovePlayer{player, draw_point(kArea)});
      world.step();
      for (AgentId id = 1; id <= player; ++id) {
        const Body body = world.find(id).value();
        RC_ASSERT(kArea.contains(body.position) && is_finite(body.velocity));
        RC_ASSERT(is_penned(id) == penned[id - 1]);
        RC_ASSERT(!encloses(definition.obstacles[1].polygon, body.position));
      }
    }
  });
}

TEST(RandomWorlds, HashAlikeOnAnyThreadCountAndAnySimdWidth) {
  const std::atomic<bool> never = false;
  const ParallelFor three_threads = make_parallel_for(3, never);
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  expect_property(25, [&] {
    Definition definition = draw_definition(280);
    for (const Behavior::Rule& rule : std::array<Behavior::Rule, 3>{Separation{}, Alignment{{{4, 120}}}, Cohesion{}})
      definition.kinds[0].behaviors.push_back({rule});
    const auto hash_with = [&](Execution execution) {
      World world(definition, std::move(execution));
      world.apply(Join{});
      for (int tick = 0; tick < 6; ++tick) world.step();
      return world.hash();
    };
    const std::uint64_t expected = hash_with({.simd = Simd::kScalar});
    for (const std::int64_t target : targets) {
      hwy::SetSupportedTargetsForTest(target);
      const std::uint64_t hash = hash_with({.parallel_for = three_threads});
      hwy::SetSupportedTargetsForTest(0);
      RC_ASSERT(hash == expected);
    }
  });
}

}  // namespace
}  // namespace drover
