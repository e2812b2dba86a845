// Reads one part of a compact snapshot.
#pragma once

#include <array>
#include <vector>

#include "common/wire/compact.h"

namespace drover {

/// What a snapshot says of one seat.
struct SeatUpdate {
  AgentState agent;  ///< With id 0 for a removal.
  std::uint32_t seat = 0;
  bool died = false;  ///< Of a removal: otherwise it has only left the view.
};

namespace compact {

/// What the client was told of each seat in some earlier frame.
struct Baseline {
  std::span<const AgentState> seats;
  Predictor predictor;
  bool forgotten = false;  ///< Newer frames have taken its place.
};

/// By age; the first is not used.
using Baselines = std::array<Baseline, 1U << kAgeBits>;

enum class ReadResult : std::uint8_t {
  kOk,
  kTooLate,  ///< It needs a forgotten baseline. That is no fault: the part counts as lost.
  kMalformed,
};

/// Fills `updates`, by rising seat. They are to be used only if the result is `kOk`.
ReadResult read_part(std::string_view bytes, Origin origin, const Baselines& baselines, std::size_t kinds,
                     std::vector<SeatUpdate>& updates);

}  // namespace compact
}  // namespace drover
