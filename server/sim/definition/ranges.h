// The limits on coordinates, speeds and masses, which many settings share.
#pragma once

#include "common/data/parameter.h"

namespace drover {

inline constexpr float kMaxWorldSide = 4096;
inline constexpr float kMaxSpeed = 1000;

/// Targets, paths and obstacles may lie somewhat outside the world.
inline constexpr Range kCoordinates{-2 * kMaxWorldSide, 2 * kMaxWorldSide};
inline constexpr Range kDistances{0, 2 * kMaxWorldSide};
inline constexpr Range kReaches{0, kUnlimited};
inline constexpr Range kSpeeds{0, kMaxSpeed};
inline constexpr Range kVelocities{-kMaxSpeed, kMaxSpeed};
inline constexpr Range kMasses{0.001, 1e6};
inline constexpr Range kLookAheads{0, 60};      ///< Seconds.
inline constexpr Range kIntervals{0.01, 3600};  ///< Seconds.
inline constexpr Range kStrengths{0, 1e6};
inline constexpr Range kMargins{0, 100};
inline constexpr Range kTeams{0, 65535};
/// For the values that a scenario declares.
inline constexpr Range kNumbers{-1e30, 1e30};

}  // namespace drover
