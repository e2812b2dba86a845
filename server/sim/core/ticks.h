// Converts seconds to ticks.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace drover {

/// The fewest whole ticks that last at least `seconds`.
inline std::uint64_t ticks_in(float seconds, float dt_s) {
  return static_cast<std::uint64_t>(std::ceil(std::max(seconds / dt_s - 0.01F, 0.F)));
}

}  // namespace drover
