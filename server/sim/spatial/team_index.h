// Finds the nearest enemy or ally, at a cost that does not depend on how many teams there are.
#pragma once

#include <map>

#include "server/sim/core/components.h"
#include "server/sim/core/tables.h"
#include "server/sim/spatial/nearest.h"

namespace drover {

/// Enemies are sought in one index of all teams, which passes over the viewer's own. Allies are sought in their team's
/// own index. Each is built only if some kind seeks it.
class TeamIndex {
 public:
  void build(const Tables& tables, const Execution& execution, const Agents& agents, const Components& components);

  /// `group` is `kEnemies` or `kAllies`, of a viewer in `team`.
  [[nodiscard]] std::optional<Row> find(std::uint32_t group, Team team, const Body& viewer, const ViewCone& cone,
                                        NearestIndex::Exclusions except) const;

 private:
  struct Members {
    std::vector<Row> rows;
    NearestIndex nearest;
  };

  Members everyone_;
  std::vector<Team> teams_;  ///< Of each of `everyone_.rows`.
  std::map<Team, Members> by_team_;
};

}  // namespace drover
