// What a click on the world does.
#pragma once

#include "client/viewer/camera.h"
#include "client/viewer/mesh.h"
#include "common/wire/world_info.h"
#include "drover/v1/command.pb.h"

namespace drover {

struct Tools {
  enum class Tool : std::uint8_t { kSelect, kSpawn, kGoal, kObstacle, kMove };

  Tool chosen = Tool::kSelect;
  std::string kind;  ///< The kind to spawn, to give a goal to, and to edit.
  int count = 10;
  float obstacle_radius = 2;
  bool whole_kind = false;  ///< Whether a goal is for all of the kind even when an agent is selected.

  /// The command for a click at `place`, if any. `agent` is the agent that a goal or a move is for, or 0.
  [[nodiscard]] std::optional<v1::Command> command_at(Vec2 place, std::uint32_t agent, const WorldInfo& world) const;
  /// Shows what a click would do.
  void add_preview(Vec2 place, const WorldInfo& world, const Camera& camera, Mesh& mesh) const;

 private:
  /// An area large enough that the new agents do not start on top of each other.
  [[nodiscard]] Box spawn_area(Vec2 place, const WorldInfo& world) const;
};

}  // namespace drover
