// What each agent remembers, grouped by concept and stored by slot. A tick touches a component only for the agents
// whose behaviours use it.
#pragma once

#include <optional>

#include "server/sim/core/agents.h"
#include "server/sim/core/navigator.h"
#include "server/sim/core/slot_column.h"
#include "server/sim/core/values.h"

namespace drover {

struct MotionState {
  Vec2 drift;              ///< The part of the velocity that comes from outside, such as a knock. It fades.
  float turn_rate = 0;     ///< rad/s
  std::uint8_t jumps = 0;  ///< Counts wraps and teleports, modulo 256, so that clients do not interpolate across one.

  DROVER_FIELDS(saved(drift, turn_rate, jumps))
};

/// The other agents that an agent's behaviours have chosen.
struct Relations {
  AgentId hunting = kNoAgent;
  AgentId leader = kNoAgent;

  DROVER_FIELDS(saved(hunting, leader))
};

struct PathProgress {
  static constexpr std::uint32_t kNotStarted = ~0U;

  std::uint32_t segment = kNotStarted;
  float along = 0;  ///< Metres into the segment.

  DROVER_FIELDS(saved(segment, along))
};

struct StuckCheck {
  Vec2 anchor;              ///< Where the agent last made progress.
  std::uint8_t stalls = 0;  ///< How many checks in a row have found no progress.

  DROVER_FIELDS(saved(anchor, stalls))
};

/// What collision avoidance carries from one tick to the next.
struct CrowdMemory {
  float search_range = 0;  ///< How far the agent looks for neighbours. It is 0 before the first search.
  float opposed = 0;       ///< How much cross-traffic has recently held the agent up, from 0 to 1.
  float waited_s = 0;      ///< How long the agent has been stalled against a settled crowd.
  bool settled = false;    ///< Whether the agent has come to rest at its destination, or in the crowd round it.

  DROVER_FIELDS(saved(settled), hashed(search_range, opposed, waited_s))
};

/// What an agent's state machine knows.
struct Blackboard {
  Vec2 home;                      ///< Where the agent was spawned.
  std::optional<Vec2> last_seen;  ///< Where its transitions last saw their target.
  /// The one agent that its behaviours use in place of the nearest of that agent's kind. Sight or a command chooses it.
  AgentId focus = kNoAgent;
  Slot focus_slot = 0;
  bool pinned = false;             ///< Whether a command chose the focus, in which case sight does not change it.
  std::uint64_t entered_tick = 0;  ///< When the current state began.
  std::uint64_t sighted_tick = 0;  ///< When a `loses` transition last saw its target.
  std::uint64_t touched_tick = 0;  ///< When the agent last touched a player.

  DROVER_FIELDS(saved(home, last_seen, focus, pinned, entered_tick, sighted_tick, touched_tick), hashed(focus_slot))
};

/// A column that is on has an entry for every slot, and the entry of a free slot has default values.
struct Components {
  SlotColumn<std::optional<Vec2>> goals;
  SlotColumn<MotionState> motions;
  SlotColumn<Relations> relations;
  SlotColumn<PathProgress> path_progress;
  SlotColumn<StuckCheck> stuck_checks;
  SlotColumn<CrowdMemory> crowd_memories;
  SlotColumn<Blackboard> blackboards{0};  ///< On once a kind has states or a home, or a command has set a target.
  SlotColumn<Navigator> navigators{0};    ///< On while any kind navigates.
  Values values;

  /// Gives every component of the slot its default value.
  void reset(Slot slot);

  /// Switches the blackboards on, if they are off. Each living agent's home is then where it stands.
  void enable_blackboards(const Agents& agents, std::uint64_t tick);

  /// Drops what the agent in `row` has worked out about where it is going, apart from its place along a path.
  void reset_course(const Agents& agents, Row row);

  DROVER_FIELDS(saved(goals, motions, relations, path_progress, stuck_checks, crowd_memories, blackboards, navigators,
                      values))
};

}  // namespace drover
