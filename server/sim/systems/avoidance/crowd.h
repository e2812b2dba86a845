// Every body as collision avoidance sees it, for one tick.
#pragma once

#include <vector>

#include "common/geometry/vec2.h"
#include "server/sim/definition/ids.h"

namespace drover {

/// What an agent's behaviours would make it do if it had unlimited force.
struct Intent {
  Vec2 velocity;
  Vec2 destination{kUnlimited, kUnlimited};  ///< Where the agent means to stop, if anywhere.
  float stop_distance = 0;

  [[nodiscard]] bool has_destination() const { return destination.x != kUnlimited; }
};

/// Two bodies that may overlap by the end of the tick. The first has avoidance, and the second may have.
struct Pair {
  Row first = 0;
  Row second = 0;
};

using PairsByJob = std::vector<std::vector<Pair>>;

/// All that its neighbours need to know of a body, in one line of the cache.
struct alignas(64) AvoidanceBody {
  Vec2 position;
  Vec2 velocity;
  Intent intent;
  float radius = 0;
  /// The share of the avoiding that others can count on this body for: a half if it has avoidance, and otherwise none.
  float share = 0;
  float opposed = 0;  ///< `opposed` and `settled` are from its CrowdMemory, as of the last tick.
  float settled = 0;  ///< 1 or 0.
  AgentId id = kNoAgent;
};

struct Crowd {
  std::vector<AvoidanceBody> bodies;  ///< By row.
  /// By row, for searching. They are padded, so that a whole vector can be loaded at any row.
  std::vector<float> x, y, radius;
  float widest = 0;   ///< The largest radius.
  float fastest = 0;  ///< The highest speed of any body.
};

}  // namespace drover
