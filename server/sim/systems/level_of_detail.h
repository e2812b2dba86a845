// The system that slows the thinking of NPCs that are far from every player, and puts the furthest to sleep.
//
// A level follows from the world's state alone, so it is the same in every replay, and no spectator can change it.
#pragma once

#include "server/sim/spatial/world_view.h"
#include "server/sim/systems/avoidance/crowd.h"
#include "server/sim/systems/players.h"

namespace drover {

/// After the sort: gives each NPC its level of detail. One that falls asleep stops where it is.
void choose_detail(const Tables& tables, const Execution& execution, std::uint64_t tick,
                   std::span<const Player> players, Agents& agents, Components& components);

/// For a command: keeps an agent at full detail for its kind's `wake_time`, and after that until it reaches its goal.
void wake(const Tables& tables, std::uint64_t tick, Tag& tag, Components& components);

/// After moving: wakes each sleeper that another body has touched, or that an obstacle has pushed. An agent that was
/// itself woken by a touch wakes nobody, or a packed crowd would never sleep again.
void wake_touched(const WorldView& world, const PairsByJob& pairs, const Kinematics& next, std::span<Tag> tags,
                  SlotColumn<Wakefulness>& wakefulness);

}  // namespace drover
