// The compact encoding's constants and arithmetic, shared by its writer and reader.
//
// A client knows each agent in its view by a small number, the agent's seat. A snapshot is sent as one or more parts,
// each of which decodes on its own. A part is a header, entries in rising order of seat, and a checksum. Entries carry
// no seat numbers: each applies to the next seat, and `Op::kSkip` passes over seats.
//
// Most entries are deltas from a baseline, which is the same seat in an earlier frame that the client has received. A
// delta holds the change in velocity, and the error of the position that `Predictor` derives from the two velocities.
// Both are near zero, and are written as Exp-Golomb codes whose orders adapt from frame to frame. An agent with no
// usable baseline is sent whole, as a fresh entry.
//
// Invariants:
// - Deltas are computed in integers from quantised states, so the reader recovers exactly the writer's AgentState.
//   Errors never accumulate.
// - A baseline is at most `kMaxBaselineAge` frames old.
// - A part is applied whole or not at all.
//
// docs/protocol.md specifies the encoding bit by bit.
#pragma once

#include "common/wire/agent_state.h"
#include "common/wire/bits.h"
#include "common/wire/protocol.h"

namespace drover {

/// The number by which one client knows an agent for as long as the agent is in its view.
using Seat = std::uint16_t;
inline constexpr std::uint32_t kMaxSeats = 32768;

/// A baseline is at most this many frames old. The client keeps a few more, for parts that arrive out of order.
inline constexpr std::uint32_t kMaxBaselineAge = 24;

namespace compact {

/// An entry starts with its op in unary: as many zeros as the op's value, and then a one.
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

/// The code orders and field widths chosen for one frame. Each part of the frame starts with them.
struct Header {
  unsigned velocity_order = 1;
  unsigned position_order = 0;
  unsigned id_bits = 32;      ///< 1 to 32.
  unsigned offset_bits = 21;  ///< 1 to 32: the width of a fresh agent's offset from the Origin.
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
    // The mean velocity is half the sum. With 64 position steps and 8 velocity steps, the factor is 64 / 8 / 2 = 4.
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

/// A part ends with the sum of this over the agents that it carries, so a decoder with a wrong baseline finds out at
/// once.
constexpr std::uint16_t checksum_of(const AgentState& agent) {
  const auto bits = [](std::int32_t value) { return static_cast<std::uint32_t>(value); };
  return static_cast<std::uint16_t>(agent.id + 3 * bits(agent.x) + 5 * bits(agent.y) + 7 * bits(agent.vx) +
                                    11 * bits(agent.vy) + 13U * agent.heading + 17U * agent.jumps + 19U * agent.kind);
}

}  // namespace compact
}  // namespace drover
