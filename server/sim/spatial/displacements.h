// How far agents have moved between two sets of positions: a bound for most of them, and a list of the rest.
#pragma once

#include "server/sim/core/agents.h"

namespace drover {

struct Positions {
  std::span<const float> x, y;
};

struct Displacements {
  float usual = 0;            ///< The most, along either axis, of those that are within the limit.
  std::vector<Row> outliers;  ///< The rows that are past the limit, rising.
};

/// Compares the rows that both sets have.
Displacements find_displacements(Positions from, Positions to, float limit, const Execution& execution);

}  // namespace drover
