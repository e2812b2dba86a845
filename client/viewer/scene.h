// Turns the world that a client knows into triangles.
#pragma once

#include <deque>

#include "client/sdk/client_session.h"
#include "client/viewer/camera.h"
#include "client/viewer/mesh.h"

namespace drover {

class Scene {
 public:
  /// Prepares what changes only with the obstacles.
  void set_world(const WorldInfo& world);
  /// Marks a catch with a ring that spreads and fades.
  void add_ripple(Vec2 position, std::uint32_t color, Time now);

  /// `own` is the id of the viewer's player, or 0.
  void build(const WorldInfo& world, std::span<const AgentView> agents, std::uint32_t own, const Camera& camera,
             Time now, Mesh& mesh) const;

 private:
  struct Ripple {
    Vec2 position;
    std::uint32_t color = 0;
    Time began;
  };

  void add_obstacles(const Arena& arena, const Camera& camera, Mesh& mesh) const;

  std::vector<std::vector<Vec2>> fills_;  ///< By obstacle: a polygon's triangles.
  std::deque<Ripple> ripples_;
};

/// One agent's shape, `size` from its centre to its side.
void add_figure(KindInfo::Figure figure, Vec2 position, Vec2 heading, float size, Rgba color, Mesh& mesh);

}  // namespace drover
