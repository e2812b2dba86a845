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
  for (std::size_t i = 0; i < definition.obstacles.size(); ++i) {
    if (definition.obstacles[i].open_for_s || definition.obstacles[i].closed_for_s) timed_doors.push_back(i);
  }
}

}  // namespace drover
