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
  float along = 0;     ///< Metres into the segment.
  float paused_s = 0;  ///< How long the agent has stood at the segment's end.

  DROVER_FIELDS(saved(segment, along, paused_s))
};

/// The path that an agent's spawn gave it, which `follow_path` takes in place of its own.
struct OwnPath {
  std::optional<std::uint32_t> index;

  DROVER_FIELDS(saved(index))
};

/// An unbroken time for which one `sees` transition has had its target in sight.
struct Sighting {
  std::uint64_t first_tick = 0;
  std::uint64_t last_tick = 0;  ///< 0 if the target is not in sight.

  DROVER_FIELDS(saved(first_tick, last_tick))
};

struct StuckCheck {
  Vec2 anchor;              ///< Where the agent last made progress.
  std::uint8_t stalls = 0;  ///< How many checks in a row have found no progress.

  DROVER_FIELDS(saved(anchor, stalls))
};

/// What an agent's behaviours would make it do if it had unlimited force.
struct Intent {
  /// An *aimless* agent, such as one that wanders or flocks, has nowhere to go. Its intent follows from the way that it
  /// is already moving, so it does not come back to a course from which it has been turned.
  static constexpr float kAimless = -1;

  Vec2 velocity;
  Vec2 destination = kNoPlace;  ///< Where the agent means to stop, if anywhere.
  float stop_distance = 0;      ///< `kAimless` for an aimless agent.

  [[nodiscard]] bool has_destination() const { return destination != kNoPlace; }
  [[nodiscard]] bool is_aimless() const { return stop_distance == kAimless; }

  DROVER_FIELDS(hashed(velocity, destination, stop_distance))
};

/// What collision avoidance carries from one tick to the next.
struct CrowdMemory {
  float search_range = 0;  ///< How far the agent looks for neighbours. It is 0 before the first search.
  float turn = 0;          ///< How far to the right of its intent it has lately chosen to go, in radians.
  float pace = 1;          ///< The share of its intent that it has lately achieved. Negative while it backs away.
  float rested = 0;        ///< 1 while it is idle, and falls to 0 after it has set out by itself.
  Vec2 wish;               ///< The velocity for which it asks room of those with a lower priority.
  float priority = 0;
  Intent intent;         ///< As of its last steering, for the neighbours that steer in between.
  float waited_s = 0;    ///< How long it has been stalled against agents that have taken its destination.
  float shortfall = 0;   ///< How far short of its destination it has settled, in metres.
  bool settled = false;  ///< Whether it is at its destination, or at rest in the crowd round that place.

  /// From 0 to 1: how much other bodies have lately held the agent up.
  [[nodiscard]] float hindrance() const { return std::clamp(2 * (1 - pace), 0.F, 1.F); }

  DROVER_FIELDS(saved(settled, waited_s, shortfall), hashed(search_range, turn, pace, rested, wish, priority, intent))
};

/// Why an agent is at full detail, however far it is from the players.
struct Wakefulness {
  std::uint64_t until_tick = 0;
  bool by_touch = false;  ///< Otherwise by a command.

  DROVER_FIELDS(saved(until_tick, by_touch))
};

/// What `set_speed` multiplies an agent's top speed by.
struct SpeedScale {
  float factor = 1;

  DROVER_FIELDS(saved(factor))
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
  std::uint64_t touched_tick = 0;  ///< When the agent last touched a player, or an agent in its `contacts`.

  /// Restarts the clocks that transitions read.
  void start_state(std::uint64_t tick) { entered_tick = sighted_tick = tick; }

  DROVER_FIELDS(saved(home, last_seen, focus, pinned, entered_tick, sighted_tick, touched_tick), hashed(focus_slot))
};

/// A column that is on has an entry for every slot, and the entry of a free slot has default values.
struct Components {
  SlotColumn<std::optional<Vec2>> goals;
  SlotColumn<MotionState> motions;
  SlotColumn<Relations> relations;
  SlotColumn<PathProgress> path_progress{0};  ///< On once a kind follows a path.
  SlotColumn<OwnPath> own_paths{0};           ///< On once a spawn has given a path.
  SlotColumn<Sighting> sightings{0};          ///< One for each timed `sees` of the agent's state.
  SlotColumn<StuckCheck> stuck_checks;
  SlotColumn<CrowdMemory> crowd_memories{0};  ///< On once a kind has avoidance.
  SlotColumn<Blackboard> blackboards{0};      ///< On once a kind has states or a home, or a command has set a target.
  SlotColumn<Navigator> navigators{0};        ///< On while any kind navigates.
  SlotColumn<Wakefulness> wakefulness{0};     ///< On once a kind has a level of detail.
  SlotColumn<Allegiance> allegiances{0};      ///< On once an agent has had a team or an owner.
  SlotColumn<SpeedScale> speed_scales{0};     ///< On once a command has set a speed.
  Values values;

  /// Gives every component of the slot its default value.
  void reset(Slot slot);

  /// Switches the blackboards on, if they are off. Each living agent's home is then where it stands.
  void enable_blackboards(const Agents& agents, std::uint64_t tick);

  [[nodiscard]] bool is_settled(Slot slot) const { return crowd_memories.is_on() && crowd_memories[slot].settled; }

  [[nodiscard]] Allegiance allegiance(Slot slot) const {
    return allegiances.is_on() ? allegiances[slot] : Allegiance{};
  }
  [[nodiscard]] float speed_scale(Slot slot) const { return speed_scales.is_on() ? speed_scales[slot].factor : 1; }
  [[nodiscard]] std::optional<std::uint32_t> own_path(Slot slot) const {
    return own_paths.is_on() ? own_paths[slot].index : std::nullopt;
  }
  void set_allegiance(const Agents& agents, Slot slot, Allegiance changed);

  /// Drops what the agent in `row` has worked out about where it is going, apart from its place along a path.
  void reset_course(const Agents& agents, Row row);

  DROVER_FIELDS(saved(goals, motions, relations, path_progress, own_paths, sightings, stuck_checks, crowd_memories,
                      blackboards, navigators, wakefulness, allegiances, speed_scales, values))
};

}  // namespace drover
