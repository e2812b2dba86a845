// The definition's share of a world's hash.
#pragma once

#include "server/sim/definition/definition.h"

namespace drover {

/// Covers every declared setting. A definition that has been written as a scenario and read back has the same hash,
/// which verifying a recording relies on.
std::uint64_t hash_settings(const Definition& definition);

/// Covers the cells, shapes and named objects that came from the map.
std::uint64_t hash_map(const Definition& definition);

}  // namespace drover
