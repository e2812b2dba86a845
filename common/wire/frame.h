// The world at one moment, as clients may see it. Replication reads only frames, and never the world itself. A frame
// that has been published never changes, so threads share it with no lock.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "common/wire/agent_state.h"
#include "common/wire/protocol.h"

namespace drover {

/// Which of some values are private, as a bit for each.
struct PrivateValues {
  std::uint32_t to_team = 0;
  std::uint32_t to_owner = 0;
  std::uint32_t to_server = 0;

  /// From a list of anything whose `visible` is numbered as on the wire.
  static PrivateValues among(const auto& values) {
    std::array<std::uint32_t, 4> bits{};
    for (std::size_t i = 0; i < std::min<std::size_t>(values.size(), 32); ++i)
      bits.at(static_cast<std::size_t>(values[i].visible)) |= 1U << i;
    return {bits[1], bits[2], bits[3]};
  }

  [[nodiscard]] std::uint32_t hidden_from(bool is_ally, bool is_owner) const {
    return to_server | (is_owner ? 0 : to_owner) | (is_owner || is_ally ? 0 : to_team);
  }
};

/// The states, values, teams and owners of a frame's agents. The columns are by slot, and are empty if no agent can
/// have any of those.
struct FrameDetails {
  struct Agent {
    std::uint32_t revision = 0;  ///< Changes whenever the rest or the agent's values do; 0 if it has none of them.
    std::uint8_t state = 0;
    std::uint8_t value_count = 0;
    std::uint16_t team = 0;
    std::uint32_t owner = 0;
  };

  /// Kinds can change between frames, so each frame has what decides who may see its contents.
  struct Kind {
    float sight = 0;
    PrivateValues private_values;
  };

  std::vector<Agent> agents;
  std::vector<float> values;  ///< `stride` values for each slot.
  std::size_t stride = 0;
  std::vector<float> world_values;
  PrivateValues private_world_values;
  std::vector<Kind> kinds;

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
    std::uint16_t team = 0;
    float speed_scale = 1;
    Vec2 pushed;  ///< How far knocks have moved it since its client joined.
    Vec2 knock;   ///< The velocity that is left of those knocks.
  };

  std::uint64_t tick = 0;
  Time due;
  /// By slot: an agent keeps its index from frame to frame, and a free slot has id 0.
  std::vector<AgentState> agents;
  /// By slot: the id of the agent that each is going after, or 0.
  std::vector<std::uint32_t> hunting;
  /// By rising id.
  std::vector<Player> players;
  float player_fade_time_s = 0;
  FrameDetails details;

  /// The memory that the columns take.
  [[nodiscard]] std::size_t bytes() const {
    return std::span(agents).size_bytes() + std::span(hunting).size_bytes() + std::span(details.agents).size_bytes() +
           std::span(details.values).size_bytes();
  }
};

}  // namespace drover
