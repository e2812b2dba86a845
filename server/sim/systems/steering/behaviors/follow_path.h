// Follows a path in order, and can wait for a companion on the way.
#pragma once

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/path_following.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct FollowPath {
  static constexpr std::string_view kType = "follow_path";
  static constexpr BehaviorTraits kTraits{
      .destination = Destination::kOwn, .memory = Memory::kPathProgress, .brakes = true, .detours = true};

  Reference path;
  float tolerance = 0.5F;
  Reference wait_for;
  float wait_distance = 10;

  Parameters parameters() {
    return {
        {.key = "path", .value = &path, .help = "The path's name", .required = true, .refers_to = Reference::To::kPath},
        {"tolerance", &tolerance, "How much it may cut a corner by", "m", {0.01, 1000}},
        {"wait_for", &wait_for, "A kind, or `\"player\"`, that it guides and waits for"},
        {"wait_distance", &wait_distance, "How far behind they may fall before it stops", "m", {0.01, kDistances.max}}};
  }

  void steer(SteeringBatch& batch) const {
    const Path& line = batch.world().tables.paths[path.index];
    const Target companions{.is = Target::Is::kKind, .kind = {.index = wait_for.index}};
    batch.blend([&](std::size_t i, const Self& self) {
      PathProgress& progress = batch.output().components.path_progress[batch.slot(i)];
      const float pace =
          wait_for.name.empty() ? 1 : guiding_pace(self, batch.find(i, companions, {}), line, progress, wait_distance);
      const PathProgress before = progress;
      const Steering straight =
          follow_path(self, line, batch.world().arena, tolerance, pace, crowd_room(batch, i), progress);
      std::optional<Steering> detour = batch.detour(i, self, straight);
      if (!detour) return straight;
      if (before.segment != PathProgress::kNotStarted) progress = before;
      detour->value = detour->value * pace;
      detour->desired_speed *= pace;
      return *detour;
    });
  }

  /// How wide of a corner an agent may pass. This grows as others hold the agent up or turn it aside.
  static float crowd_room(const SteeringBatch& batch, std::size_t i) {
    constexpr float kMaxRadii = 16;
    if (!batch.kind().definition.avoidance) return 0;
    return batch.world().components.crowd_memories[batch.slot(i)].hindrance() * kMaxRadii * batch.limits().radius;
  }

  /// The distance to the next corner.
  [[nodiscard]] std::optional<float> distance_to_stop(const WorldView& world, Row row) const {
    const std::uint32_t segment = world.components.path_progress[world.slot_of(row)].segment;
    if (segment == PathProgress::kNotStarted) return std::nullopt;
    return distance(world.agents.now.position(row), world.tables.paths[path.index].segments()[segment].to);
  }

  /// Unlimited until the agent is on the last segment of an open path.
  [[nodiscard]] float distance_to_arrival(const WorldView& world, Row row) const {
    const Path& line = world.tables.paths[path.index];
    if (!line.ends_with(world.components.path_progress[world.slot_of(row)].segment)) return kUnlimited;
    return distance(world.agents.now.position(row), line.segments().back().to);
  }

  void explain(Annotator& annotator) const {
    const WorldView& world = annotator.world();
    const Path& line = world.tables.paths[path.index];
    const PathProgress& progress = world.components.path_progress[world.slot_of(annotator.row())];
    std::vector<Vec2> points = line.points();
    if (line.loops()) points.push_back(line.segments().front().from);
    annotator.add_mark({"path", std::move(points)});
    annotator.add_mark({"projection", {line.segments()[progress.segment].at(progress.along)}});
    annotator.add_aim("path target");
  }
};

}  // namespace drover
