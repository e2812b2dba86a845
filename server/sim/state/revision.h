// The version of the simulation's results.
#pragma once

#include <cstdint>

namespace drover {

/// Raise this with any change that alters a world's hash, so that verifying an older recording says why it cannot.
inline constexpr std::uint32_t kSimulationRevision = 5;

}  // namespace drover
