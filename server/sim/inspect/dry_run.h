// Runs the start of a world's next tick with the tick's own code, and then puts everything back. So an explanation
// holds the real numbers, nothing is kept while nobody looks, and looking changes no hash.
#pragma once

#include <functional>

#include "server/sim/core/explanation.h"
#include "server/sim/state/world_state.h"
#include "server/sim/systems/steering/steer.h"

namespace drover {

/// While a dry run lives, the world is as it will be just before steering, with the levels of detail of the last tick.
class DryRun {
 public:
  explicit DryRun(WorldState& state);
  DryRun(const DryRun&) = delete;
  DryRun& operator=(const DryRun&) = delete;
  ~DryRun();

  /// Steers one NPC. Its chosen velocity is left in the scratch's `next`.
  SteeringLog steer(Row row);
  /// Runs avoidance for an NPC that has been steered, and steers the neighbours that this needs.
  std::vector<Constraint> avoid(Row row);

 private:
  WorldState& state_;
  Agents agents_;  ///< Restored whole, since even the order of the rows affects the rounding of later sums.
  AgentGrid grid_;
  SlotColumn<Relations> relations_;          ///< Restored whole, since every follower chooses a leader.
  std::vector<std::function<void()>> undo_;  ///< Restores the components of each agent that has been steered.
};

}  // namespace drover
