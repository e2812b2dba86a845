// The server's truth about players: which moves they are granted, how fast they seem to go, and who catches them.
#pragma once

#include "server/sim/core/event.h"
#include "server/sim/spatial/swept_index.h"

namespace drover {

/// What the world keeps on a player, beside the player's agent.
struct Player {
  AgentId id = kNoAgent;
  Slot slot = 0;
  std::string name;
  float allowance = 0;            ///< How many metres the player may still move.
  Vec2 moved;                     ///< The sum of its moves since the last tick.
  std::vector<Vec2> recent;       ///< A ring of `moved` over the last few ticks.
  std::vector<AgentId> touching;  ///< The NPCs that touch it, by rising id.
  std::optional<Vec2> facing;     ///< If its client says so. Otherwise it faces the way that it moves.
  Vec2 pushed;                    ///< How far knocks have moved it in all.

  DROVER_FIELDS(saved(id, name, touching, facing), hashed(slot, allowance, moved, recent, pushed))
};

/// `limits` are those of the players' kind.
Player make_player(const Tag& tag, std::string name, const Limits& limits);

/// Between ticks: grants as much of the move as the player's allowance and the walls permit.
void move_player(const Arena& arena, const Limits& limits, Vec2 wanted, Player& player, Agents& agents,
                 MotionState& motion);

/// Call this when the player's `limits` have changed.
void limit_allowance(const Limits& limits, Player& player);

/// Refills allowances, derives velocities, and lets knocks and moving obstacles push. Writes each player's row of
/// `next`.
void update_players(const WorldView& world, std::span<Player> players, SlotColumn<MotionState>& motions,
                    Kinematics& next);

/// Reports each NPC that touched a player during this tick and was not touching that player before. Both bodies are
/// swept along their moves, so a fast body cannot pass through another unnoticed.
void find_contacts(const WorldView& world, const Kinematics& next, const SweptIndex& swept, std::span<Player> players,
                   SlotColumn<Blackboard>& blackboards, std::vector<Event>& events);

}  // namespace drover
