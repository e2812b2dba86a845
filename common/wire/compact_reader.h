// Reads one part of a compact snapshot.
#pragma once

#include <array>
#include <vector>

#include "common/wire/compact.h"

namespace drover {

/// What one snapshot says of a run of seats. A state with id 0 is one of the three constants.
struct SeatUpdates {
  static constexpr AgentState kNotMentioned{};
  static constexpr AgentState kLeft{.kind = 1};
  static constexpr AgentState kDied{.kind = 2};

  static bool is_mentioned(const AgentState& state) { return state.id != 0 || state.kind != 0; }

  std::uint32_t first_seat = 0;
  std::vector<AgentState> states;

  /// Calls `visit(seat, state)` for each seat that is mentioned.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (std::uint32_t seat = first_seat; const AgentState& state : states) {
      if (is_mentioned(state)) visit(seat, state);
      ++seat;
    }
  }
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

/// Fills `updates`, which are valid only if the result is `kOk`.
ReadResult read_part(std::string_view bytes, Origin origin, const Baselines& baselines, std::size_t kinds,
                     SeatUpdates& updates);

}  // namespace compact
}  // namespace drover
