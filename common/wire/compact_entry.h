// What a compact snapshot is to say of one seat, encoded ahead so that its cost is known before it is chosen.
#pragma once

#include <array>

#include "common/wire/compact.h"

namespace drover::compact {

struct Entry {
  /// Near enough for a budget.
  static constexpr std::uint8_t kFreshBits = 72;
  static constexpr std::uint8_t kRemovalBits = 8;

  std::uint64_t code = 0;  ///< What follows the op if it moved or turned. If it is fresh, its index among the agents.
  std::uint16_t checksum = 0;
  std::uint8_t bits = 0;  ///< The length of that code, or else an estimate.
  Op op = Op::kSkip;
  std::uint8_t age = 0;  ///< Of the baseline, in frames; 0 if it has none.

  static Entry fresh(std::size_t index, const AgentState& agent) {
    return {index, checksum_of(agent), kFreshBits, Op::kFresh};
  }
  static Entry removal(bool died) { return {.bits = kRemovalBits, .op = died ? Op::kDied : Op::kLeft}; }

  [[nodiscard]] bool carries_agent() const { return op <= Op::kFresh && op != Op::kSkip; }
};

/// The Exp-Golomb code of a signed number. Nearly all are small, and are looked up.
inline Bits signed_code(std::int32_t number, unsigned order) {
  struct Short {
    std::uint16_t value = 0;
    std::uint16_t count = 0;
  };
  constexpr std::int32_t kSmall = 63;
  static constexpr auto kCodes = [] {
    std::array<std::array<Short, 2 * kSmall + 1>, 1U << kOrderBits> codes{};
    for (unsigned k = 0; k < codes.size(); ++k) {
      for (std::int32_t small = -kSmall; small <= kSmall; ++small) {
        const Bits code = Bits::golomb(zigzag(small), k);
        codes[k][small + kSmall] = {static_cast<std::uint16_t>(code.value), static_cast<std::uint16_t>(code.count)};
      }
    }
    return codes;
  }();
  const std::uint32_t place = static_cast<std::uint32_t>(number) + kSmall;
  if (place > 2 * kSmall) [[unlikely]]
    return Bits::golomb(zigzag(number), order);
  return {kCodes[order][place].value, kCodes[order][place].count};
}

/// Makes the deltas of one frame, and learns from them which orders would suit the next.
class DeltaMaker {
 public:
  explicit DeltaMaker(const Header& header) : header_(header) {}

  /// Of agent number `index`. Falls back on a fresh entry if it has jumped, or changed too much for a delta.
  Entry delta(std::size_t index, const AgentState& now, const AgentState& then, std::uint32_t age,
              const Predictor& predictor) {
    const auto miss = [&](std::int32_t place, std::int32_t place_then, std::int16_t speed, std::int16_t speed_then) {
      return static_cast<std::int32_t>(static_cast<std::uint32_t>(place - place_then) -
                                       predictor.travel(speed_then, speed));
    };
    const std::int32_t vx = now.vx - then.vx;
    const std::int32_t x = miss(now.x, then.x, now.vx, then.vx);
    Bits code = signed_code(vx, header_.velocity_order)
                    .then(signed_code(now.vy - then.vy, header_.velocity_order))
                    .then(signed_code(x, header_.position_order))
                    .then(signed_code(miss(now.y, then.y, now.vy, then.vy), header_.position_order));
    Op op = Op::kMoved;
    if (now.heading != then.heading) {
      op = Op::kTurned;
      code = turn_code(then.heading, now.heading).then(code);
    } else if (now.x == then.x && now.y == then.y && now.vx == then.vx && now.vy == then.vy) {
      op = Op::kStill;
      code = {};
    }
    if (code.count >= Bits::kMaxCount || now.jumps != then.jumps) return Entry::fresh(index, now);

    if (++deltas_ % kSampling == 0 && op != Op::kStill) {
      ++velocity_widths_[std::bit_width(zigzag(vx))];
      ++position_widths_[std::bit_width(zigzag(x))];
    }
    return {code.value, checksum_of(now), static_cast<std::uint8_t>(code.count), op, static_cast<std::uint8_t>(age)};
  }

  /// The header with the orders that would have been best for the deltas made so far.
  [[nodiscard]] Header tuned() const;

 private:
  /// Counting every agent would cost more than encoding it, and choose no better.
  static constexpr unsigned kSampling = 8;

  using Histogram = std::array<std::uint32_t, 33>;

  static Bits turn_code(std::uint8_t from, std::uint8_t to) {
    if (from == AgentState::kAlongVelocity) return {to, kHeadingBits};
    const int shorter_way = (to - from + 3 * kHeadingSteps / 2) % kHeadingSteps - kHeadingSteps / 2;
    return Bits::golomb(to == AgentState::kAlongVelocity ? 0 : zigzag(shorter_way), kTurnOrder);
  }

  Header header_;
  unsigned deltas_ = kSampling - 1;
  Histogram velocity_widths_{};
  Histogram position_widths_{};
};

}  // namespace drover::compact
