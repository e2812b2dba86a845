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
  float pause_s = 0;
  Reference wait_for;
  float wait_distance = 10;

  Parameters parameters() {
    return {
        {.key = "path", .value = &path, .help = "The path's name", .required = true, .refers_to = Reference::To::kPath},
        {"tolerance", &tolerance, "How much it may cut a corner by", "m", {0.01, 1000}},
        {"pause", &pause_s, "How long it stands at each of the path's points", "s", {0, 3600}},
        {"wait_for", &wait_for, "A kind, or `\"player\"`, that it guides and waits for"},
        {"wait_distance", &wait_distance, "How far behind they may fall before it stops", "m", {0.01, kDistances.max}}};
  }

  [[nodiscard]] const Path& path_of(const WorldView& world, Slot slot) const {
    return world.tables.paths[world.components.own_path(slot).value_or(path.index)];
  }

  void steer(SteeringBatch& batch) const {
    const Arena& arena = batch.world().arena;
    const Target companions{.is = Target::Is::kKind, .kind = {.index = wait_for.index}};
    batch.blend([&](std::size_t i, const Self& self) {
      const Path& line = path_of(batch.world(), batch.slot(i));
      PathProgress& progress = batch.output().components.path_progress[batch.slot(i)];
      const float pace =
          wait_for.name.empty() ? 1 : guiding_pace(self, batch.find(i, companions, {}), line, progress, wait_distance);
      const PathProgress before = progress;
      const float room = crowd_room(batch, i);
      const Steering straight =
          pause_s > 0 ? follow_path_with_pauses(self, line, arena, tolerance, pace, room, pause_s, progress)
                      : follow_path(self, line, arena, tolerance, pace, room, progress);
      if (progress.paused_s > before.paused_s) return straight;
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
    return distance(world.agents.now.position(row), path_of(world, world.slot_of(row)).segments()[segment].to);
  }

  /// Unlimited until the agent is on the last segment of an open path, and has made its last pause.
  [[nodiscard]] float distance_to_arrival(const WorldView& world, Row row) const {
    const Path& line = path_of(world, world.slot_of(row));
    const PathProgress& progress = world.components.path_progress[world.slot_of(row)];
    if (!line.ends_with(progress.segment) || progress.paused_s < pause_s) return kUnlimited;
    return distance(world.agents.now.position(row), line.segments().back().to);
  }

  void explain(Annotator& annotator) const {
    const WorldView& world = annotator.world();
    const Path& line = path_of(world, world.slot_of(annotator.row()));
    const PathProgress& progress = world.components.path_progress[world.slot_of(annotator.row())];
    std::vector<Vec2> points = line.points();
    if (line.loops()) points.push_back(line.segments().front().from);
    annotator.add_mark({"path", std::move(points)});
    annotator.add_mark({"projection", {line.segments()[progress.segment].at(progress.along)}});
    annotator.add_aim("path target");
  }
};

}  // namespace drover
