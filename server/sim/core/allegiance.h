// Whose side an agent is on, and which agents the words "enemy", "ally" and "owner" then mean to it.
#pragma once

#include <algorithm>
#include <span>

#include "common/data/parameter.h"
#include "server/sim/core/declared_fields.h"
#include "server/sim/definition/ids.h"

namespace drover {

struct Allegiance {
  Team team = kNoTeam;
  AgentId owner = kNoAgent;  ///< A player, who may since have left.

  friend bool operator==(const Allegiance&, const Allegiance&) = default;
  DROVER_FIELDS(saved(team, owner))
};

/// What decides which groups an agent is in.
struct Membership {
  AgentId id = kNoAgent;
  KindId kind = 0;
  Team team = kNoTeam;  ///< `kNoTeam` also if its kind is not targetable.
};

inline bool is_in_group(const Membership& other, std::uint32_t group, const Allegiance& viewer) {
  if (is_kind(group)) return other.kind == group;
  if (group == kItsOwner) return other.id == viewer.owner;
  if (viewer.team == kNoTeam || other.team == kNoTeam) return false;
  return group == (other.team == viewer.team ? kAllies : kEnemies);
}

inline bool is_in_any(const Membership& other, std::span<const Reference> groups, const Allegiance& viewer) {
  return std::ranges::any_of(groups, [&](const Reference& group) { return is_in_group(other, group.index, viewer); });
}

}  // namespace drover
