// How much a line of the server's log matters.
#pragma once

#include <cstddef>
#include <cstdint>

namespace drover {

enum class LogLevel : std::uint8_t { kDebug, kInfo, kWarning, kError };
inline constexpr std::size_t kLogLevels = 4;

}  // namespace drover
