// Every body as collision avoidance sees it, for one tick.
#pragma once

#include <vector>

#include "server/sim/core/agent.h"

namespace drover {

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
};

/// Two bodies that may overlap by the end of the tick. The first has avoidance, and the second may have.
struct Pair {
  Row first = 0;
  Row second = 0;
};

using PairsByJob = std::vector<std::vector<Pair>>;

/// What the kernels need of every neighbour, in eight numbers. `wish` and `priority` are from the last tick.
struct Mover {
  Vec2 position;
  Vec2 velocity;
  Vec2 wish;
  float radius = 0;
  float priority = 0;
};

/// All that its neighbours need to know of a body, in one line of the cache.
struct alignas(64) AvoidanceBody : Mover {
  Intent intent;
  float inverse_mass = 0;  ///< 0 for a body without avoidance, which others cannot count on to make any effort.
  float shortfall = -1;    ///< As in CrowdMemory, as of the last tick. Negative if the body has not settled.
  AgentId id = kNoAgent;

  [[nodiscard]] bool is_settled() const { return shortfall >= 0; }
};

struct Crowd {
  std::vector<AvoidanceBody> bodies;  ///< By row.
  /// By row, for searching. They are padded, so that a whole vector can be loaded at any row.
  std::vector<float> x, y, radius;
  float widest = 0;   ///< The largest radius.
  float fastest = 0;  ///< The highest speed of any body.
};

}  // namespace drover
