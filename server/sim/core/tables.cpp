#include "server/sim/core/tables.h"

#include <utility>

namespace drover {
namespace {

NeighborQuery query_for(const FieldDefinition& field, std::size_t kinds) {
  const auto* repel = std::get_if<RepelField>(&field.rule);
  if (repel == nullptr || !repel->from_agents()) return NeighborQuery(0);
  NeighborQuery query(kinds);
  query.add(NeighborSum::kAway, {.radius = repel->reach()}, static_cast<KindId>(repel->from.index));
  return query;
}

}  // namespace

Tables::Tables(Definition checked)
    : definition(std::move(checked)),
      names(definition),
      kinds(make_kinds(definition)),
      has_avoidance(std::ranges::any_of(definition.kinds, &KindDefinition::avoidance)) {
  for (const PathDefinition& path : definition.paths) paths.emplace_back(path.points, path.loop);
  for (const FieldDefinition& field : definition.fields) field_queries.push_back(query_for(field, kinds.size()));
  for (const ZoneDefinition& zone : definition.zones) {
    ZoneOutline& outline = zone_outlines.emplace_back();
    Obstacle{.shape = Obstacle::Shape::kPolygon, .points = zone.polygon}.add_outline(0, outline.edges);
    outline.index = Contour::make_index(outline.edges);
  }
  for (const Kind& kind : kinds) {
    has_contacts |= !kind.definition.contacts.empty();
    for (const StateProgram& program : kind.programs) {
      has_path_followers |= program.path.has_value();
      timed_sightings =
          std::max<std::size_t>(timed_sightings, std::ranges::count_if(program.transitions, is_timed_sighting));
    }
    for (const float metres : {kind.slow_distance, kind.sleep_distance}) {
      if (metres < kUnlimited) detail_distances.push_back(metres);
    }
  }
  std::ranges::sort(detail_distances);
  list_timed_doors();
}

void Tables::list_timed_doors() {
  timed_doors.clear();
  for (std::size_t i = 0; i < definition.obstacles.size(); ++i) {
    if (definition.obstacles[i].open_for_s || definition.obstacles[i].closed_for_s) timed_doors.push_back(i);
  }
}

}  // namespace drover
