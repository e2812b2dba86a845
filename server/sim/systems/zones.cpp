#include "server/sim/systems/zones.h"

#include <algorithm>

namespace drover {
namespace {

Box extent_of(const ZoneDefinition& zone, const Contour& outline) {
  if (zone.circle) return Box::around(zone.circle->center, zone.circle->radius);
  return zone.area ? *zone.area : outline.bounds();
}

bool covers(const ZoneDefinition& zone, const Contour& outline, Vec2 point) {
  if (zone.circle) return distance(zone.circle->center, point) <= zone.circle->radius;
  return zone.area ? zone.area->contains(point) : outline.encloses(point);
}

/// `nearby` is working memory.
void list_members(const WorldView& world, const Kinematics& next, const SweptIndex& swept, std::uint32_t index,
                  std::vector<Row>& nearby, std::vector<AgentId>& members) {
  const ZoneDefinition& zone = world.tables.definition.zones[index];
  const Contour outline = world.tables.zone_outlines[index].contour();
  swept.find(extent_of(zone, outline), nearby);
  members.clear();
  for (const Row row : nearby) {
    const Tag& tag = world.agents.tags[row];
    const bool heeded =
        zone.of.empty() ? tag.kind == kPlayerKind : std::ranges::count(zone.of, tag.kind, &Reference::index) > 0;
    if (heeded && covers(zone, outline, next.position(row))) members.push_back(tag.id);
  }
  std::ranges::sort(members);
}

}  // namespace

void watch_zones(const WorldView& world, const Kinematics& next, const SweptIndex& swept, std::span<ZoneState> zones,
                 std::vector<Event>& events) {
  std::vector<Row> nearby;
  std::vector<AgentId> members;
  for (std::uint32_t zone = 0; zone < zones.size(); ++zone) {
    std::vector<AgentId>& before = zones[zone].members;
    list_members(world, next, swept, zone, nearby, members);
    if (members == before) continue;
    for (const AgentId id : before) {
      if (!std::ranges::binary_search(members, id) && world.agents.find(id))
        events.emplace_back(ZoneCrossed{id, zone, false});
    }
    for (const AgentId id : members) {
      if (!std::ranges::binary_search(before, id)) events.emplace_back(ZoneCrossed{id, zone, true});
    }
    std::swap(before, members);
  }
}

}  // namespace drover
