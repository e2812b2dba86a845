// Reads one part of a compact snapshot.
#pragma once

#include <array>
#include <vector>

#include "common/wire/compact.h"

namespace drover {

/// A snapshot's update to one seat.
struct SeatUpdate {
  AgentState agent;  ///< With id 0 for a removal.
  std::uint32_t seat = 0;
  bool died = false;  ///< For a removal: whether the agent died, or only left the view.
};

namespace compact {

/// The states that the client received, by seat, in one earlier frame.
struct Baseline {
  std::span<const AgentState> seats;
  Predictor predictor;
  bool forgotten = false;  ///< The client has dropped this frame to make room for newer frames.
};

/// Indexed by age in frames. Element 0 is unused.
using Baselines = std::array<Baseline, 1U << kAgeBits>;

enum class ReadResult : std::uint8_t {
  kOk,
  kTooLate,  ///< The part needs a forgotten baseline. This is not an error: the part counts as lost.
  kMalformed,
};

/// Fills `updates`, by rising seat. The updates are valid only if the result is `kOk`.
ReadResult read_part(std::string_view bytes, Origin origin, const Baselines& baselines, std::size_t kinds,
                     std::vector<SeatUpdate>& updates);

}  // namespace compact
}  // namespace drover
