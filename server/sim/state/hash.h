// The hash by which two runs of a world are compared.
#pragma once

#include "server/sim/state/world_state.h"

namespace drover {

/// Covers the definition, the map, and every saved or hashed field of the lasting state, so it changes if anything that
/// bears on the world's future does. A change that alters any world's hash must raise `kSimulationRevision`.
std::uint64_t hash_of(const WorldState& state);

}  // namespace drover
