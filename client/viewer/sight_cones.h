// Draws what agents can see, cut short by walls.
#pragma once

#include "client/sdk/replica.h"
#include "client/sdk/world_details.h"
#include "client/viewer/camera.h"
#include "client/viewer/mesh.h"
#include "common/wire/world_info.h"

namespace drover {

inline constexpr std::uint32_t kSightConeColor = 0xfff0b8;

/// How far one sees along the unit vector `way`, up to `limit`.
float sight_range(const Arena& arena, Vec2 from, Vec2 way, float limit);

/// Holds references, and so lasts for only one frame.
class SightConePainter {
 public:
  /// Walls cut only the first cones that are on the screen, so that a crowd of watchers does not stall the window.
  static constexpr std::size_t kMaxCutCones = 64;

  SightConePainter(const Arena& arena, const Camera& camera, Mesh& mesh)
      : arena_(arena), visible_(camera.bounds()), pixel_(camera.metres_per_pixel()), mesh_(mesh) {}

  void add(const AgentView& agent, const SightCone& cone, std::uint32_t color);

 private:
  const Arena& arena_;
  Box visible_;
  float pixel_;
  Mesh& mesh_;
  std::size_t drawn_ = 0;
};

/// Draws the cones of the kinds that have `show_sight`, in the colours of their states.
void add_shown_sight(const WorldInfo& world, const WorldDetails& world_details, std::span<const AgentView> agents,
                     const Camera& camera, Mesh& mesh);

}  // namespace drover
