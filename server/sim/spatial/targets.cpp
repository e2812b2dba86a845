#include "server/sim/spatial/targets.h"

namespace drover {
namespace {

std::optional<Row> find_owner(const WorldView& world, Row row, const Body& viewer, const ViewCone& cone,
                              const NearestIndex::Exclusions& except) {
  const AgentId id = world.allegiance_of(row).owner;
  const std::optional<Row> owner = id != except.agent ? world.agents.find(id) : std::nullopt;
  if (!owner) return std::nullopt;
  const Vec2 position = world.agents.now.position(*owner);
  const bool is_hidden = except.hidden_by != nullptr && !except.hidden_by->is_open(viewer.position, position);
  return cone.sees(viewer.heading, position - viewer.position) && !is_hidden ? owner : std::nullopt;
}

}  // namespace

std::optional<Row> find_nearest_of_groups(const WorldView& world, Row row, const Body& viewer, const Target& target,
                                          const ViewCone& cone, const NearestIndex::Exclusions& except) {
  const auto rank = [&](Row other) {
    return std::pair(length_squared(world.agents.now.position(other) - viewer.position), world.agents.tags[other].id);
  };
  std::optional<Row> nearest;
  for (const Reference& group : target.groups()) {
    std::optional<Row> found;
    if (is_kind(group.index)) {
      found = world.index.kinds[group.index].nearest.find(viewer, cone, except);
    } else if (group.index == kItsOwner) {
      found = find_owner(world, row, viewer, cone, except);
    } else {
      found = world.index.teams.find(group.index, world.allegiance_of(row).team, viewer, cone, except);
    }
    if (found && (!nearest || rank(*found) < rank(*nearest))) nearest = found;
  }
  return nearest;
}

}  // namespace drover
