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

void list_members(const State& state, const ZoneDefinition& zone, std::vector<AgentId>& members) {
  const Agents& agents = state.agents;
  members.clear();
  // The grid has them where they were before the move.
  state.grid.for_each_run(extent_of(zone).grown(state.longest_step), [&](PointGrid::Run run) {
    for (Row row = run.begin; row < run.end; ++row) {
      const Tag& tag = agents.tags[row];
      const bool heeded =
          zone.of.empty() ? tag.kind == kPlayerKind : std::ranges::count(zone.of, tag.kind, &Reference::index) > 0;
      if (heeded && covers(zone, agents.next.position(row))) members.push_back(tag.id);
    }
  });
  std::ranges::sort(members);
}

}  // namespace

void watch_zones(State& state) {
  std::vector<AgentId> members;
  for (std::uint32_t zone = 0; zone < state.zone_members.size(); ++zone) {
    std::vector<AgentId>& before = state.zone_members[zone];
    list_members(state, state.definition.zones[zone], members);
    if (members == before) continue;
    for (const AgentId id : before) {
      if (!std::ranges::binary_search(members, id) && state.agents.find(id))
        state.events.emplace_back(ZoneCrossed{id, zone, false});
    }
    for (const AgentId id : members) {
      if (!std::ranges::binary_search(before, id)) state.events.emplace_back(ZoneCrossed{id, zone, true});
    }
    std::swap(before, members);
  }
}

}  // namespace drover
