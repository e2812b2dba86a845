// The limit on open files, which every socket counts against.
#pragma once

#include <cstdint>

namespace drover {

/// Raises the limit as far as the process may, and returns it.
std::uint64_t raise_file_limit();

}  // namespace drover
