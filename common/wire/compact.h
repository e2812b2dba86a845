// The compact encoding's vocabulary and arithmetic. docs/protocol.md specifies it bit by bit.
#pragma once

#include "common/wire/agent_state.h"
#include "common/wire/bits.h"
#include "common/wire/protocol.h"

namespace drover {

/// A client knows each agent in view by a small number, its seat. A part walks through seats in rising order, so an
/// agent that only moved is named by no bits at all.
using Seat = std::uint16_t;
inline constexpr std::uint32_t kMaxSeats = 32768;

/// A baseline is at most this many frames old. The client keeps a few more, for parts that arrive out of order.
inline constexpr std::uint32_t kMaxBaselineAge = 24;

namespace compact {

/// An entry starts with this many zeros, and a one.
enum class Op : std::uint8_t { kMoved, kTurned, kStill, kSkip, kFresh, kLeft, kAge, kDied, kEnd };

inline constexpr unsigned kOrderBits = 3;
inline constexpr unsigned kAgeBits = 5;
inline constexpr unsigned kHeadingBits = 7;
inline constexpr unsigned kJumpsBits = 2;
inline constexpr unsigned kWidthBits = 5;
inline constexpr unsigned kChecksumBits = 16;
inline constexpr unsigned kTurnOrder = 1;
inline constexpr unsigned kKindOrder = 1;
inline constexpr unsigned kFreshVelocityOrder = 6;

/// The widths and orders that suit this frame, with which each of its parts starts.
struct Header {
  unsigned velocity_order = 1;
  unsigned position_order = 0;
  unsigned id_bits = 32;      ///< 1 to 32.
  unsigned offset_bits = 21;  ///< 1 to 32: of a fresh agent's place relative to `origin`.
};

/// Where the client's view is centred, in position steps. Both ends derive it from Snapshot.player_position.
struct Origin {
  std::int32_t x = 0;
  std::int32_t y = 0;

  static Origin at(Vec2 center) {
    return {static_cast<std::int32_t>(center.x * kPositionSteps), static_cast<std::int32_t>(center.y * kPositionSteps)};
  }
};

/// Predicts how far an agent moved between a baseline and now, from the mean of its two velocities.
class Predictor {
 public:
  Predictor() = default;
  Predictor(std::uint64_t ticks, std::uint32_t tick_rate) {
    constexpr std::uint64_t kMaxTicks = 1U << 16U;
    // Half of the sum, times 64 position steps over 8 velocity steps, is four times it.
    scale_ = static_cast<std::int64_t>((std::min(ticks, kMaxTicks) << (kFraction + 2)) / tick_rate);
  }

  /// In position steps, wrapping at 32 bits.
  [[nodiscard]] std::uint32_t travel(std::int32_t velocity_then, std::int32_t velocity_now) const {
    return static_cast<std::uint32_t>(((velocity_then + velocity_now) * scale_ + (1 << (kFraction - 1))) >> kFraction);
  }

 private:
  static constexpr unsigned kFraction = 16;

  std::int64_t scale_ = 0;
};

/// A part ends with the sum of these over the states that it carries, so a decoder learns at once if it has strayed.
constexpr std::uint16_t checksum_of(const AgentState& agent) {
  const auto bits = [](std::int32_t value) { return static_cast<std::uint32_t>(value); };
  return static_cast<std::uint16_t>(agent.id + 3 * bits(agent.x) + 5 * bits(agent.y) + 7 * bits(agent.vx) +
                                    11 * bits(agent.vy) + 13U * agent.heading + 17U * agent.jumps + 19U * agent.kind);
}

}  // namespace compact
}  // namespace drover
