#include "client/viewer/inspector/decision_overlays.h"

#include <fmt/format.h>

#include "client/viewer/inspector/settings.h"
#include "client/viewer/sight_cones.h"
#include "common/geometry/trigonometry.h"
#include "common/wire/messages.h"

namespace drover {
namespace {

using Symbol = LegendEntry::Symbol;

constexpr std::uint32_t kRangeColor = 0xff9f43;
constexpr std::uint32_t kTroubleColor = 0xff5d5d;

/// By kind and then by state: the sectors that the transitions of two types test. A missing key means no limit.
using SectorTable = std::vector<std::vector<std::vector<SightCone>>>;

SectorTable list_sectors(const v1::Description& description, std::array<std::string_view, 2> types,
                         std::string_view radius_key, float max_radius) {
  const auto add = [&](const auto& owner, std::vector<SightCone>& sectors) {
    for (const v1::TransitionDescription& transition : owner.transitions()) {
      if (transition.when() != types[0] && transition.when() != types[1]) continue;
      const auto number = [&](std::string_view key, float limit) {
        const v1::Setting* setting = find_setting(transition.settings(), key);
        return std::min(static_cast<float>(setting != nullptr ? number_in(setting->value()).value_or(limit) : limit),
                        limit);
      };
      sectors.push_back({number(radius_key, max_radius), to_radians(number("angle", 360))});
    }
  };
  SectorTable table;
  for (const v1::KindDescription& kind : description.kinds()) {
    auto& states = table.emplace_back();
    for (const v1::StateDescription& state : kind.states()) {
      add(kind, states.emplace_back());
      add(state, states.back());
    }
  }
  return table;
}

std::span<const SightCone> sectors_of(const AgentView& agent, const SectorTable& table,
                                      const WorldDetails& world_details) {
  if (agent.kind >= table.size() || table[agent.kind].empty()) return {};
  const WorldDetails::Details* details = world_details.details_of(agent.id);
  if (details == nullptr || details->state >= table[agent.kind].size()) return {};
  return table[agent.kind][details->state];
}

}  // namespace

void DecisionOverlays::add_sight_cones() const {
  const SectorTable table = list_sectors(description, {"sees", "loses"}, "radius", length(world.arena.size()));
  SightConePainter painter(world.arena, camera, draw_list.mesh);
  for (const AgentView& agent : agents) {
    for (const SightCone& cone : sectors_of(agent, table, world_details)) painter.add(agent, cone, kSightConeColor);
  }
  draw_list.legend.push_back({Symbol::kArea, kSightConeColor, "sight cone"});
}

void DecisionOverlays::add_near_ranges() const {
  const SectorTable table = list_sectors(description, {"near", "far"}, "distance", length(world.arena.size()));
  const Box visible = camera.bounds();
  for (const AgentView& agent : agents) {
    for (const SightCone& range : sectors_of(agent, table, world_details)) {
      if (!visible.grown(range.radius).contains(agent.position)) continue;
      draw_list.mesh.ring(agent.position, range.radius, camera.metres_per_pixel(), Rgba::of(kRangeColor, 0.6F), 40);
    }
  }
  draw_list.legend.push_back({Symbol::kRing, kRangeColor, "near or far range"});
}

void DecisionOverlays::add_trouble(const v1::FoundAgents& found) const {
  const float pixel = camera.metres_per_pixel();
  const Vec2 up = -right_of(camera.right);
  for (const v1::Agent& agent : found.agents()) {
    const Vec2 place = from_wire(agent.position());
    if (!camera.bounds().contains(place)) continue;
    const auto kind = std::ranges::find(world.kinds, agent.kind(), &KindInfo::name);
    const float radius = (kind != world.kinds.end() ? 2 * kind->radius : 0) + 6 * pixel;
    draw_list.mesh.ring(place, radius, 2 * pixel, Rgba::of(kTroubleColor), 24);
    draw_list.label({place + up * radius, up, agent.trouble(), kTroubleColor});
  }
  draw_list.legend.push_back({Symbol::kRing, kTroubleColor, fmt::format("in trouble: {}", found.total())});
}

}  // namespace drover
