// Which simulation this is.
#pragma once

#include <cstdint>

namespace drover {

/// Raise it with any change that alters a world's hash, so that verifying an older recording says why it cannot.
inline constexpr std::uint32_t kSimulationRevision = 1;

}  // namespace drover
