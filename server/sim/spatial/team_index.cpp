#include "server/sim/spatial/team_index.h"

namespace drover {

void TeamIndex::build(const Tables& tables, const Execution& execution, const Agents& agents,
                      const Components& components) {
  const bool for_enemies = std::ranges::any_of(tables.kinds, &Kind::seeks_enemies);
  const bool for_allies = std::ranges::any_of(tables.kinds, &Kind::seeks_allies);
  if (!components.allegiances.is_on() || (!for_enemies && !for_allies)) return;

  everyone_.rows.clear();
  teams_.clear();
  for (Row row = 0; row < agents.size(); ++row) {
    const Tag& tag = agents.tags[row];
    const Team team = components.allegiances[tag.slot].team;
    if (team == kNoTeam || !tables.kinds[tag.kind].definition.targetable) continue;
    everyone_.rows.push_back(row);
    teams_.push_back(team);
  }
  if (for_enemies) everyone_.nearest.build(agents, everyone_.rows, execution, teams_);
  if (!for_allies) return;

  for (auto& entry : by_team_) entry.second.rows.clear();
  for (std::size_t i = 0; i < teams_.size(); ++i) by_team_[teams_[i]].rows.push_back(everyone_.rows[i]);
  std::erase_if(by_team_, [](const auto& entry) { return entry.second.rows.empty(); });
  for (auto& entry : by_team_) entry.second.nearest.build(agents, entry.second.rows, execution);
}

std::optional<Row> TeamIndex::find(std::uint32_t group, Team team, const Body& viewer, const ViewCone& cone,
                                   NearestIndex::Exclusions except) const {
  if (team == kNoTeam) return std::nullopt;
  if (group == kEnemies) {
    except.team = team;
    return everyone_.nearest.find(viewer, cone, except);
  }
  const auto allies = by_team_.find(team);
  return allies != by_team_.end() ? allies->second.nearest.find(viewer, cone, except) : std::nullopt;
}

}  // namespace drover
