// Every body as collision avoidance sees it, for one tick.
#pragma once

#include <vector>

#include "common/geometry/vec2.h"
#include "server/sim/ids.h"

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

/// Columns by row. Those of floats are padded, so that a whole vector can be loaded at any row.
struct Crowd {
  std::vector<float> x, y, vx, vy, radius;
  /// The part of the avoiding that others can count on this body for: a half if it avoids, and otherwise none.
  std::vector<float> share;
  std::vector<Intent> intents;
  std::vector<std::uint8_t> settled;  ///< This and the next are from the records, as of the last tick.
  std::vector<float> opposed;
  float widest = 0;
  float fastest = 0;

  std::vector<std::vector<Pair>> pairs;  ///< By job.
};

}  // namespace drover
