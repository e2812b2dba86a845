// Which of its own agents a player has selected, by a click or by dragging a box.
#pragma once

#include <set>

#include "client/sdk/client_session.h"
#include "client/viewer/camera.h"
#include "client/viewer/mesh.h"

namespace drover {

class UnitSelection {
 public:
  /// Call this once a frame. A drag ends, and selects, when the button is let go.
  void update(bool is_held, Vec2 pointer, std::span<const AgentView> agents, const ClientSession::Epoch& epoch);
  void clear() { *this = {}; }

  /// The selected units, or if there are none, all that the player owns. No more than fit in an action's data.
  [[nodiscard]] std::vector<std::uint32_t> units_to_order() const;
  void draw(std::span<const AgentView> agents, const WorldInfo& world, const Camera& camera, Mesh& mesh) const;

 private:
  std::optional<Vec2> drag_start_;
  Vec2 pointer_;
  std::set<std::uint32_t> owned_;
  std::set<std::uint32_t> selected_;
};

}  // namespace drover
