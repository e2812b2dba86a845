#include "client/viewer/unit_selection.h"

namespace drover {

void UnitSelection::update(bool is_held, Vec2 pointer, std::span<const AgentView> agents,
                           const ClientSession::Epoch& epoch) {
  constexpr float kClickMargin = 0.3F;  // metres
  const bool is_let_go = !is_held && drag_start_;
  const Box dragged = Box::spanning(drag_start_.value_or(pointer), pointer);
  drag_start_ = is_held ? std::optional(drag_start_.value_or(pointer)) : std::nullopt;
  pointer_ = pointer;
  if (is_let_go) selected_.clear();
  owned_.clear();
  for (const AgentView& agent : agents) {
    const WorldDetails::Details* details = epoch.world_details.details_of(agent.id);
    if (details == nullptr || details->owner != epoch.player_id) continue;
    owned_.insert(agent.id);
    const float reach = epoch.world.kinds[agent.kind].radius + kClickMargin;
    if (is_let_go && dragged.grown(reach).contains(agent.position)) selected_.insert(agent.id);
  }
  std::erase_if(selected_, [this](std::uint32_t id) { return !owned_.contains(id); });
}

std::vector<std::uint32_t> UnitSelection::units_to_order() const {
  constexpr std::size_t kMaxUnits = 180;
  const std::set<std::uint32_t>& chosen = selected_.empty() ? owned_ : selected_;
  std::vector<std::uint32_t> units(chosen.begin(), chosen.end());
  units.resize(std::min(units.size(), kMaxUnits));
  return units;
}

void UnitSelection::draw(std::span<const AgentView> agents, const WorldInfo& world, const Camera& camera,
                         Mesh& mesh) const {
  constexpr std::uint32_t kColor = 0x5ad18a;
  const float pixel = camera.metres_per_pixel();
  if (drag_start_) mesh.box(Box::spanning(*drag_start_, pointer_), Rgba::of(kColor, 0.15F));
  if (owned_.empty()) return;
  for (const AgentView& agent : agents) {
    if (!owned_.contains(agent.id)) continue;
    const float radius = std::max(1.8F * world.kinds[agent.kind].radius, 7 * pixel);
    const bool is_selected = selected_.contains(agent.id);
    mesh.ring(agent.position, radius, (is_selected ? 2.F : 1.F) * pixel, Rgba::of(kColor, is_selected ? 1 : 0.3F), 24);
  }
}

}  // namespace drover
