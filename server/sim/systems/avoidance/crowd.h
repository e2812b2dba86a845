// Every body as collision avoidance sees it, for one tick.
#pragma once

#include <vector>

#include "common/geometry/vec2.h"
#include "server/sim/definition/ids.h"

namespace drover {

/// What an agent's behaviours would have it do, were force no object.
struct Intent {
  Vec2 velocity;
  Vec2 destination{kUnlimited, kUnlimited};  ///< Where it means to stop, if anywhere.

  float stop_distance = 0;

  [[nodiscard]] bool has_destination() const { return destination.x != kUnlimited; }
};

/// Two bodies that may overlap by the end of the tick. The first avoids, and the second may.
struct Pair {
  Row first = 0;
  Row second = 0;
};

/// All that its neighbours need to know of a body, in one line of the cache.
struct alignas(64) Presence {
  Vec2 position;
  Vec2 velocity;
  Intent intent;
  float radius = 0;
  /// The part of the avoiding that others can count on it for: a half if it avoids, and otherwise none.
  float share = 0;
  float opposed = 0;  ///< This and the next are from its record, as of the last tick.
  float settled = 0;  ///< 1 or 0.
  AgentId id = kNoAgent;
};

struct Crowd {
  std::vector<Presence> bodies;  ///< By row.
  /// By row, for searching. They are padded, so that a whole vector can be loaded at any row.
  std::vector<float> x, y, radius;
  float widest = 0;
  float fastest = 0;

  std::vector<std::vector<Pair>> pairs;  ///< By job.
};

}  // namespace drover
