// Writes the parts of a compact snapshot.
#pragma once

#include <array>
#include <string>

#include "common/wire/compact.h"

namespace drover::compact {

/// What is to be said of one seat. Its cost is known before it is chosen.
struct Entry {
  enum class Is : std::uint8_t { kStill, kMoved, kChanged, kFresh, kLeft, kDied };

  const AgentState* agent = nullptr;  ///< Unless it has left or died.
  std::uint64_t residuals = 0;        ///< Their codes, if it moved or changed.
  std::uint8_t residual_bits = 0;
  Is is = Is::kStill;
  std::uint8_t age = 0;  ///< Of the baseline, in frames; 0 if it has none.
  Seat seat = 0;
  std::uint16_t checksum = 0;

  static Entry fresh(Seat seat, const AgentState& agent) {
    return {.agent = &agent, .is = Is::kFresh, .seat = seat, .checksum = checksum_of(agent)};
  }
  static Entry removal(Seat seat, bool died) { return {.is = died ? Is::kDied : Is::kLeft, .seat = seat}; }

  /// Near enough for a budget, and without any skip or change of age before it.
  [[nodiscard]] unsigned estimate_bits(const Header& header) const {
    if (is == Is::kMoved) return 1U + residual_bits;
    if (is == Is::kChanged) return 15U + residual_bits;
    if (is == Is::kFresh) return 30 + header.id_bits + 2 * header.offset_bits;
    return is == Is::kStill ? 0 : 2 + kOpBits;
  }
};

/// Makes the deltas of one frame for one client, and learns from them which orders would suit the next.
class DeltaMaker {
 public:
  explicit DeltaMaker(const Header& header) : header_(header) {}

  /// Falls back on a fresh entry if the agent has changed too much for a delta.
  Entry delta(Seat seat, const AgentState& now, const AgentState& then, std::uint32_t age, const Predictor& predictor) {
    Entry entry{.agent = &now, .age = static_cast<std::uint8_t>(age), .seat = seat, .checksum = checksum_of(now)};
    if (now == then) return entry;
    const auto miss = [&](std::int32_t place, std::int32_t place_then, std::int16_t speed, std::int16_t speed_then) {
      return zigzag(static_cast<std::int32_t>(static_cast<std::uint32_t>(place - place_then) -
                                              predictor.travel(speed_then, speed)));
    };
    const std::uint32_t vx = zigzag(now.vx - then.vx);
    const std::uint32_t vy = zigzag(now.vy - then.vy);
    const std::uint32_t x = miss(now.x, then.x, now.vx, then.vx);
    const std::uint32_t y = miss(now.y, then.y, now.vy, then.vy);
    const Bits residuals = Bits::golomb(vx, header_.velocity_order)
                               .then(Bits::golomb(vy, header_.velocity_order))
                               .then(Bits::golomb(x, header_.position_order))
                               .then(Bits::golomb(y, header_.position_order));
    if (residuals.count >= Bits::kMost) return Entry::fresh(seat, now);

    if (seat % kSampling == 0) {
      ++velocity_widths_[std::bit_width(vx)];
      ++position_widths_[std::bit_width(x)];
    }
    entry.is = now.heading == then.heading && now.jumps == then.jumps ? Entry::Is::kMoved : Entry::Is::kChanged;
    entry.residuals = residuals.value;
    entry.residual_bits = static_cast<std::uint8_t>(residuals.count);
    return entry;
  }

  /// The header with the orders that would have been best for the deltas made so far.
  [[nodiscard]] Header tuned() const;

 private:
  /// Counting every agent would cost more than encoding it, and choose no better.
  static constexpr Seat kSampling = 8;

  using Histogram = std::array<std::uint32_t, 33>;

  Header header_;
  Histogram velocity_widths_{};
  Histogram position_widths_{};
};

/// Writes one part into `out`: as many entries, which must be by rising seat, as fit in `most_bytes`. Returns how many.
std::size_t write_part(const Header& header, Origin origin, std::span<const Entry> entries, std::size_t most_bytes,
                       std::string& out);

}  // namespace drover::compact
