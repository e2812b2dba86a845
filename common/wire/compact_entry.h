// One seat's entry in a compact snapshot. Entries are encoded in advance, so that a byte budget can choose among them
// by size.
#pragma once

#include <array>

#include "common/wire/compact.h"

namespace drover::compact {

struct Entry {
  /// Estimates of an entry's size, which are close enough for a budget.
  static constexpr std::uint8_t kFreshBits = 72;
  static constexpr std::uint8_t kRemovalBits = 8;

  std::uint64_t code = 0;  ///< For kMoved and kTurned, the bits after the op. For kFresh, the agent's index.
  std::uint16_t checksum = 0;
  std::uint8_t bits = 0;  ///< The length of `code`, or an estimate for a fresh entry or a removal.
  Op op = Op::kSkip;
  /// The baseline's age in frames, or 0 if the entry has no baseline. Its width leaves the struct with no padding, so
  /// that an entry is copied in one move.
  std::uint32_t age = 0;

  static Entry fresh(std::size_t index, const AgentState& agent) {
    return {index, checksum_of(agent), kFreshBits, Op::kFresh};
  }
  static Entry removal(bool died) { return {.bits = kRemovalBits, .op = died ? Op::kDied : Op::kLeft}; }

  [[nodiscard]] bool carries_agent() const { return op <= Op::kFresh && op != Op::kSkip; }
};

/// The Exp-Golomb code of a signed number. Nearly all the numbers are small, and their codes come from a table.
[[gnu::always_inline]] inline Bits signed_code(std::int32_t number, unsigned order) {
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

/// Makes the deltas of one frame, and gathers statistics from which to choose the next frame's code orders.
class DeltaMaker {
 public:
  explicit DeltaMaker(const Header& header) : header_(header) {}

  /// The entry that takes an agent from `then` to `now`. If the agent has jumped, or changed too much for a delta,
  /// returns a fresh entry that refers to the agent by `index`.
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

    ++deltas_;
    if (deltas_ % kSampleInterval == 0 && op != Op::kStill) {
      ++velocity_widths_[std::bit_width(zigzag(vx))];
      ++position_widths_[std::bit_width(zigzag(x))];
    }
    return {code.value, checksum_of(now), static_cast<std::uint8_t>(code.count), op, age};
  }

  /// The header, with each order moved one step toward the best for the deltas made so far.
  [[nodiscard]] Header tuned() const;

 private:
  /// One delta in this many is counted. Counting them all would cost more than encoding them, and choose no better.
  static constexpr unsigned kSampleInterval = 8;

  using Histogram = std::array<std::uint32_t, 33>;

  static Bits turn_code(std::uint8_t from, std::uint8_t to) {
    if (from == AgentState::kAlongVelocity) return {to, kHeadingBits};
    const int shorter_way = (to - from + 3 * kHeadingSteps / 2) % kHeadingSteps - kHeadingSteps / 2;
    return Bits::golomb(to == AgentState::kAlongVelocity ? 0 : zigzag(shorter_way), kTurnOrder);
  }

  Header header_;
  unsigned deltas_ = kSampleInterval - 1;
  Histogram velocity_widths_{};
  Histogram position_widths_{};
};

}  // namespace drover::compact
