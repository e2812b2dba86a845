// The part of the presenter that fills the draw list, from the ground up.
#include <fmt/format.h>

#include "client/viewer/inspector/decision_overlays.h"
#include "client/viewer/presenter.h"
#include "client/viewer/sight_cones.h"

namespace drover {
namespace {

/// The agents whose ids are in `ids`, which must be sorted. The result is by rising id.
std::vector<AgentView> agents_among(std::span<const AgentView> agents, std::span<const std::uint32_t> ids) {
  std::vector<AgentView> found;
  std::ranges::copy_if(agents, std::back_inserter(found),
                       [ids](const AgentView& agent) { return std::ranges::binary_search(ids, agent.id); });
  std::ranges::sort(found, {}, &AgentView::id);
  return found;
}

void add_paths(const v1::Description& description, const Camera& camera, DrawList& draw_list) {
  constexpr std::uint32_t kColor = 0x9fb3d1;
  for (const v1::PathDescription& path : description.paths()) {
    const int count = path.points_size();
    for (int i = 0; i < (path.loop() ? count : count - 1); ++i) {
      draw_list.mesh.dashes(from_wire(path.points(i)), from_wire(path.points((i + 1) % count)),
                            1.5F * camera.metres_per_pixel(), Rgba::of(kColor, 0.6F));
    }
    if (count > 0) draw_list.label({from_wire(path.points(0)), {-1, -1}, path.name(), kColor});
  }
}

/// The force that accelerates the kind by 1 m/s². As the least scale for force arrows, it keeps an agent in balance
/// from having its rounding errors drawn large.
float min_force_scale(const Tuning& tuning, const KindInfo& kind) {
  const v1::KindDescription* described = tuning.find_kind(kind.name);
  const v1::Setting* mass = described != nullptr ? find_setting(described->settings(), "mass") : nullptr;
  return mass != nullptr ? static_cast<float>(mass->value().number_value()) : 1;
}

/// The radius of a ring round an agent that clears the agent's figure.
float halo_radius(const KindInfo& kind, const Camera& camera) {
  return std::max(1.8F * kind.radius, 8 * camera.metres_per_pixel());
}

}  // namespace

void Presenter::draw(const Epoch& epoch, const Controls& controls, Time now) {
  const WorldInfo& world = epoch.world;
  for (const std::uint32_t kind : std::exchange(caught_by_, {})) {
    if (kind >= world.kinds.size() || !has_body_) continue;
    scene_.start_ripple({epoch.prediction.shown_position(), 10 * world.player().radius, world.kinds[kind].color, 0.6},
                        now);
  }

  draw_list_.clear();
  add_ground(world.arena, camera_, draw_list_.mesh);
  if (world.fog && has_body_ && !wants_camera_session())
    add_fog(world, *world_details_, agents_, epoch.player_id, camera_, draw_list_.mesh);
  scene_.add_terrain(world, camera_, draw_list_.mesh);
  if (!inspector_.open || !inspector_.layers.sight_cones || inspector_.is_replay())
    add_shown_sight(world, *world_details_, agents_, camera_, draw_list_.mesh);
  if (inspector_.open) draw_world_overlays(world);
  draw_agents(world);
  if (const auto player = std::ranges::find(agents_, epoch.player_id, &AgentView::id); player != agents_.end())
    add_own_player(world, *world_details_, *player, camera_, draw_list_.mesh);
  add_bars(world, *world_details_, agents_, camera_, draw_list_.mesh);
  player_controller_.selection().draw(agents_, world, camera_, draw_list_.mesh);
  drawn_events_.draw(tick_, world.tick_rate, camera_, draw_list_.mesh);
  scene_.add_ripples(camera_, now, draw_list_.mesh);
  if (inspector_.open && controls.pointing) draw_pointer(world, camera_.to_world(controls.pointer));
  draw_names(epoch);
  if (!inspector_.open || !inspector_.layers.zones || inspector_.is_replay()) draw_zone_names(world.zones);
}

void Presenter::draw_zone_names(std::span<const ZoneInfo> zones) {
  for (const ZoneInfo& zone : zones) {
    const Vec2 top = std::ranges::min(zone.shape.points, {}, &Vec2::y) - Vec2{0, zone.shape.radius};
    if (camera_.bounds().contains(top)) draw_list_.label({top, {0, -1}, zone.name, zone.color});
  }
}

void Presenter::draw_world_overlays(const WorldInfo& world) {
  const Layers& layers = inspector_.layers;
  if (layers.trails) inspector_.trails.add(agents_, world, camera_, draw_list_);
  if (inspector_.is_replay()) return;
  if (layers.vector_fields) add_vector_field(inspector_.vector_field, camera_, draw_list_);
  if (layers.flow_field) add_flow_field(inspector_.flow_field, camera_, draw_list_);
  if (layers.paths) add_paths(inspector_.tuning.description(), camera_, draw_list_);
  const float pixel = camera_.metres_per_pixel();
  if (layers.zones) {
    const std::vector<ZoneInfo> zones = from_wire(inspector_.tuning.description().zones());
    for (const ZoneInfo& zone : zones) add_outline(zone.shape, 1.5F * pixel, Rgba::of(zone.color), draw_list_.mesh);
    draw_zone_names(zones);
  }
  const DecisionOverlays decisions{
      inspector_.tuning.description(), world, *world_details_, agents_, camera_, draw_list_};
  if (layers.sight_cones) decisions.add_sight_cones();
  if (layers.near_ranges) decisions.add_near_ranges();
  if (layers.trouble) decisions.add_trouble(inspector_.in_trouble);
  if (const std::optional<Obstacle>& obstacle = inspector_.highlighted_obstacle)
    add_outline(*obstacle, 5 * pixel, Rgba::of(kNetForceColor), draw_list_.mesh);
}

void Presenter::draw_agents(const WorldInfo& world) {
  const AgentSelection& selection = inspector_.selection;
  const std::optional<AgentView>& agent = selection.agent();
  Mesh& mesh = draw_list_.mesh;
  if (!inspector_.open || !agent) return add_agents(world, *world_details_, agents_, camera_, 1, mesh);

  const KindInfo& kind = world.kinds[agent->kind];
  if (const v1::Explanation* explanation = selection.explanation()) {
    const ExplanationOverlay overlay{*explanation,
                                     *agent,
                                     world,
                                     camera_,
                                     inspector_.layers.explanation,
                                     inspector_.pointed_at,
                                     std::max(selection.force_scale(), min_force_scale(inspector_.tuning, kind)),
                                     draw_list_};
    const std::vector<AgentView> seen = agents_among(agents_, seen_ids(*explanation));
    const bool vantage = inspector_.camera_mode == CameraMode::kVantage;
    overlay.add_fields_of_view();
    add_agents(world, *world_details_, agents_, camera_, vantage ? 0.5F : 0.75F, mesh);
    if (vantage) overlay.add_shade();
    add_agents(world, *world_details_, seen, camera_, 1, mesh);
    overlay.add_annotations(seen);
    if (vantage) draw_list_.legend.push_back({LegendEntry::Symbol::kArea, 0x3a4252, "out of its sight"});
  } else {
    add_agents(world, *world_details_, agents_, camera_, 1, mesh);
  }
  add_agents(world, *world_details_, {&*agent, 1}, camera_, 1, mesh);
  mesh.ring(agent->position, halo_radius(kind, camera_), 2 * camera_.metres_per_pixel(), Rgba::of(kVelocityColor), 48);
}

void Presenter::draw_pointer(const WorldInfo& world, Vec2 place) {
  inspector_.tools.add_preview(place, world, camera_, draw_list_.mesh);
  if (inspector_.tools.chosen != Tools::Tool::kSelect) return;
  const AgentView* under = pick(agents_, world, camera_, place);
  if (under == nullptr || under->id == inspector_.selection.id()) return;
  const KindInfo& kind = world.kinds[under->kind];
  const float radius = halo_radius(kind, camera_);
  const Vec2 up = -right_of(camera_.right);
  draw_list_.mesh.ring(under->position, radius, 1.5F * camera_.metres_per_pixel(), Rgba::of(0xffffff, 0.6F), 48);
  draw_list_.label({under->position + up * radius, up, fmt::format("{} {}", kind.name, under->id), kVelocityColor});
}

/// Labels players with their names, and other agents with their states if that layer is on.
void Presenter::draw_names(const Epoch& epoch) {
  const bool states = inspector_.open && inspector_.layers.states;
  const Box visible = camera_.bounds();
  const Vec2 up = -right_of(camera_.right);
  for (const AgentView& agent : agents_) {
    if (draw_list_.labels.size() == DrawList::kMaxLabels) return;
    if ((agent.kind != 0 && !states) || !visible.contains(agent.position)) continue;
    const KindInfo& kind = epoch.world.kinds[agent.kind];
    const Vec2 above = agent.position + up * halo_radius(kind, camera_);
    if (agent.kind == 0) {
      const auto name = epoch.world_details.names().find(agent.id);
      if (name != epoch.world_details.names().end() && !name->second.empty())
        draw_list_.label({above, up, name->second, color_of(kind, world_details_->team_of(agent.id))});
    } else if (const WorldDetails::Details* details = world_details_->details_of(agent.id);
               details != nullptr && details->state < kind.states.size()) {
      draw_list_.label({above, up, kind.states[details->state], behavior_color(false, details->state)});
    }
  }
}

}  // namespace drover
