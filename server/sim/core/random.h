// Counter-based random numbers: a draw depends on its seed, use, agent and counter, and never on earlier draws.
#pragma once

#include <cstdint>

#include "common/geometry/trigonometry.h"
#include "server/sim/definition/ids.h"

namespace drover {

/// SplitMix64's finaliser: every bit of the input affects every bit of the output.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31U);
}

class Random {
 public:
  enum class Use : std::uint8_t { kPlacement, kLaunch, kWander, kJitter, kParting };

  Random(std::uint64_t seed, Use use, AgentId agent)
      : key_(scramble(seed * kOdd + ((std::uint64_t{agent} << 8U) | static_cast<std::uint64_t>(use)))) {}

  /// Draw number `counter`: uniform in the unit square.
  [[nodiscard]] Vec2 pair(std::uint64_t counter) const {
    const std::uint64_t bits = scramble(key_ + (counter + 1) * kOdd);
    return {static_cast<float>(bits >> 40U) * 0x1p-24F, static_cast<float>(bits & 0xffffffU) * 0x1p-24F};
  }

  [[nodiscard]] Vec2 direction(std::uint64_t counter) const { return direction_of(pair(counter).x * kFullTurn); }

  /// A value from -1 to 1 that glides to a new random one with each whole step of `time`.
  [[nodiscard]] float drift(double time) const {
    const double shifted = time + static_cast<double>(key_ >> 48U) * 0x1p-16;  // so that agents do not turn in step
    const auto step = static_cast<std::int64_t>(shifted);
    const auto share = static_cast<float>(shifted - static_cast<double>(step));
    const float from = pair(step).x;
    return 2 * (from + (pair(step + 1).x - from) * share) - 1;
  }

 private:
  static constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;

  std::uint64_t key_;
};

}  // namespace drover
