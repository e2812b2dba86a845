// The world at one moment, as clients may see it. Replication reads only frames, and never the world itself. A frame
// that has been published never changes, so threads share it with no lock.
#pragma once

#include <span>
#include <vector>

#include "common/wire/agent_state.h"
#include "common/wire/protocol.h"

namespace drover {

/// The states and values of a frame's agents. The columns are by slot, and are empty if no kind has states or values.
struct FrameDetails {
  struct Agent {
    std::uint32_t revision = 0;  ///< Changes whenever the agent's state or values do; 0 if it has neither.
    std::uint8_t state = 0;
    std::uint8_t value_count = 0;
  };

  std::vector<Agent> agents;
  std::vector<float> values;  ///< `stride` values for each slot.
  std::size_t stride = 0;
  std::vector<float> world_values;

  [[nodiscard]] std::span<const float> values_of(std::size_t slot) const {
    return std::span(values).subspan(slot * stride, agents[slot].value_count);
  }
};

struct Frame {
  struct Player {
    std::uint32_t id = 0;
    Vec2 position;                     ///< Not quantised, since the player's client reconciles its prediction with it.
    std::uint32_t input_sequence = 0;  ///< Of the last input that the world has applied.
    std::uint32_t teleports = 0;       ///< Since its client joined.
  };

  std::uint64_t tick = 0;
  Time due;
  /// By slot: an agent keeps its index from frame to frame, and a free slot has id 0.
  std::vector<AgentState> agents;
  /// By slot: the id of the agent that each is going after, or 0.
  std::vector<std::uint32_t> hunting;
  /// By rising id.
  std::vector<Player> players;
  FrameDetails details;

  /// The memory that the columns take.
  [[nodiscard]] std::size_t bytes() const {
    return std::span(agents).size_bytes() + std::span(hunting).size_bytes() + std::span(details.agents).size_bytes() +
           std::span(details.values).size_bytes();
  }
};

}  // namespace drover
