// The names under which agents' components are saved, and the digests that tell whether a shape has changed.
//
// The names are part of the state file's format, so a member that is renamed keeps its column's name here.
#pragma once

#include <array>

#include "server/sim/core/components.h"
#include "server/sim/core/tables.h"

namespace drover {

// The columns that are not components, or that hold an index into the saved world's names.
inline constexpr const char* kStateColumn = "state";
inline constexpr const char* kPositionColumn = "position";
inline constexpr const char* kVelocityColumn = "velocity";
inline constexpr const char* kHeadingColumn = "heading";
inline constexpr const char* kValuesColumn = "values";
inline constexpr const char* kExpiryColumn = "expiry_tick";  ///< 0 for none.
inline constexpr const char* kPathColumn = "path";           ///< The one that it follows, from 1, or 0 for none.

/// Whether the definition decides if a component is on, or a command may switch it on.
enum class SwitchedOnBy : std::uint8_t { kDefinition, kCommand };

/// Calls `visit(column, switched_on_by, names)` for each component but the values, with a name for each saved member.
/// A new component, or a new saved member of one, does not compile until it is named here.
void for_each_saved_component(auto& components, const auto& visit) {
  using enum SwitchedOnBy;
  visit_saved(components, [&](auto& goals, auto& motions, auto& relations, auto& path_progress, auto& own_paths,
                              auto& sightings, auto& stuck_checks, auto& crowd_memories, auto& blackboards,
                              auto& navigators, auto& wakefulness, auto& allegiances, auto& speed_scales,
                              auto& /*values*/) {
    visit(goals, kDefinition, std::array{"goal"});
    visit(motions, kDefinition, std::array{"drift", "turn_rate", "jumps"});
    visit(relations, kDefinition, std::array{"hunting", "leader"});
    visit(path_progress, kDefinition, std::array{"path_segment", "path_along", "path_paused"});
    visit(own_paths, kCommand, std::array{"own_path"});
    visit(sightings, kDefinition, std::array{"sighting_first_tick", "sighting_last_tick"});
    visit(stuck_checks, kDefinition, std::array{"progress_anchor", "stalls"});
    visit(crowd_memories, kDefinition, std::array{"settled", "waited", "shortfall"});
    visit(blackboards, kCommand,
          std::array{"home", "last_seen", "target", "target_pinned", "entered_tick", "sighted_tick", "touched_tick"});
    visit(navigators, kDefinition, std::array{"reported", "reported_for", "reported_left"});
    visit(wakefulness, kDefinition, std::array{"awake_until_tick", "woken_by_touch"});
    visit(allegiances, kCommand, std::array{"team", "owner"});
    visit(speed_scales, kCommand, std::array{"speed_scale"});
  });
}

/// Calls `visit(index, member)` for each of the `Count` saved members of one agent's component.
template <std::size_t Count>
void for_each_saved_member(auto& component, const auto& visit) {
  if constexpr (requires { component.has_value(); }) {
    visit(0, component);
  } else {
    visit_saved(component, [&](auto&... members) {
      static_assert(sizeof...(members) == Count, "each saved member needs a name in for_each_saved_component");
      std::size_t index = 0;
      (visit(index++, members), ...);
    });
  }
}

/// The index of the path that the agent follows in its present state, if any.
inline std::optional<std::uint32_t> followed_path(const Tables& tables, const Components& components, const Tag& tag) {
  const std::optional<std::uint32_t> of_behavior = tables.kinds[tag.kind].programs[tag.state].path;
  return of_behavior ? components.own_path(tag.slot).value_or(*of_behavior) : of_behavior;
}

std::uint64_t digest_of(const Path& path);
/// 0 for an obstacle that has a name.
std::uint64_t digest_of(const ObstacleDefinition& obstacle);
std::uint64_t digest_of(const Definition& definition);

}  // namespace drover
