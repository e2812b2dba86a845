#include "server/sim/systems/zones.h"

#include <algorithm>

#include "common/geometry/polygon.h"

namespace drover {
namespace {

Box extent_of(const ZoneDefinition& zone) {
  if (zone.circle) return Box::around(zone.circle->center, zone.circle->radius);
  return zone.area ? *zone.area : bounds_of(zone.polygon);
}

bool covers(const ZoneDefinition& zone, Vec2 point) {
  if (zone.circle) return distance(zone.circle->center, point) <= zone.circle->radius;
  return zone.area ? zone.area->contains(point) : encloses(zone.polygon, point);
}

void list_members(const WorldView& world, const Kinematics& next, float longest_step, const ZoneDefinition& zone,
                  std::vector<AgentId>& members) {
  const Agents& agents = world.agents;
  members.clear();
  // The grid has the agents where they were before the move.
  world.index.grid.for_each_run(extent_of(zone).grown(longest_step), [&](PointGrid::Run run) {
    for (Row row = run.begin; row < run.end; ++row) {
      const Tag& tag = agents.tags[row];
      const bool heeded =
          zone.of.empty() ? tag.kind == kPlayerKind : std::ranges::count(zone.of, tag.kind, &Reference::index) > 0;
      if (heeded && covers(zone, next.position(row))) members.push_back(tag.id);
    }
  });
  std::ranges::sort(members);
}

}  // namespace

void watch_zones(const WorldView& world, const Kinematics& next, float longest_step, std::span<ZoneState> zones,
                 std::vector<Event>& events) {
  std::vector<AgentId> members;
  for (std::uint32_t zone = 0; zone < zones.size(); ++zone) {
    std::vector<AgentId>& before = zones[zone].members;
    list_members(world, next, longest_step, world.tables.definition.zones[zone], members);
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
