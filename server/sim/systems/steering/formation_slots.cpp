#include "server/sim/systems/steering/formation_slots.h"

#include <utility>

#include "server/sim/spatial/targets.h"

namespace drover {
namespace {

void find_leaders(const WorldView& world, std::span<const Row> followers, const Targeted& rule,
                  SlotColumn<Relations>& relations, std::vector<FormationSlot>& slots) {
  const Agents& agents = world.agents;
  const ViewCone cone = ViewCone::of(rule.sight);
  for (const Row row : followers) {
    AgentId& leader_id = relations[agents.slot_of(row)].leader;
    std::optional<Row> leader = focus_as(world, row, rule.target);
    if (!leader) leader = agents.find(leader_id);
    if (leader && !is_one_kind(rule.target) && !is_in_groups(world, row, rule.target, *leader)) leader.reset();
    if (!leader) leader = find_nearest_target(world, row, agents.body(row), rule.target, cone, {});
    leader_id = leader ? agents.tags[*leader].id : kNoAgent;
    if (leader) slots.push_back({.follower = row, .leader = *leader});
  }
}

void rank_followers(const Agents& agents, std::vector<FormationSlot>& slots) {
  std::ranges::sort(slots, {},
                    [&](const FormationSlot& slot) { return std::pair(slot.leader, agents.tags[slot.follower].id); });
  for (auto first = slots.begin(); first != slots.end();) {
    const auto end = std::ranges::upper_bound(first, slots.end(), first->leader, {}, &FormationSlot::leader);
    for (auto slot = first; slot != end; ++slot) {
      slot->rank = static_cast<std::uint32_t>(slot - first);
      slot->followers = static_cast<std::uint32_t>(end - first);
    }
    first = end;
  }
}

}  // namespace

void assign_formation_slots(const WorldView& world, SlotColumn<Relations>& relations,
                            std::vector<FormationSlot>& slots) {
  slots.clear();
  for (const Job& job : world.index.jobs) {
    for (const Behavior& behavior : world.program_of(job).behaviors) {
      if (!behavior.acts() || behavior.rule.traits().memory != Memory::kLeader) continue;
      if (const auto* rule = behavior.rule.as<Targeted>()) find_leaders(world, job.rows, *rule, relations, slots);
    }
  }
  rank_followers(world.agents, slots);
  std::ranges::sort(slots, {}, &FormationSlot::follower);
}

}  // namespace drover
