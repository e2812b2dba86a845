#include <utility>

#include "server/sim/spatial/targets.h"
#include "server/sim/systems/steering/steer.h"

namespace drover {
namespace {

void find_leaders(State& state, std::span<const Row> followers, const FollowLeader& rule) {
  Agents& agents = state.agents;
  const ViewCone cone = ViewCone::of(rule.sight);
  for (const Row row : followers) {
    AgentId& leader_id = agents.record(row).leader;
    std::optional<Row> leader = attended_as(state, row, rule.target);
    if (!leader) leader = agents.find(leader_id);
    if (!leader) leader = state.kinds[rule.target.kind.index].nearest.find(agents.body(row), cone);
    leader_id = leader ? agents.tags[*leader].id : kNoAgent;
    if (leader) state.stations.push_back({.follower = row, .leader = *leader});
  }
}

}  // namespace

void assign_stations(State& state) {
  std::vector<Station>& stations = state.stations;
  stations.clear();
  for (const Job& job : state.jobs) {
    for (const Behavior& behavior : state.kinds[job.kind].conducts[job.state].behaviors) {
      const auto* rule = std::get_if<FollowLeader>(&behavior.rule);
      if (rule != nullptr && behavior.acts()) find_leaders(state, job.rows, *rule);
    }
  }

  std::ranges::sort(stations, {},
                    [&](const Station& s) { return std::pair(s.leader, state.agents.tags[s.follower].id); });
  for (auto first = stations.begin(); first != stations.end();) {
    const auto end = std::ranges::upper_bound(first, stations.end(), first->leader, {}, &Station::leader);
    for (auto station = first; station != end; ++station) {
      station->rank = static_cast<std::uint32_t>(station - first);
      station->followers = static_cast<std::uint32_t>(end - first);
    }
    first = end;
  }
  std::ranges::sort(stations, {}, &Station::follower);
}

}  // namespace drover
