// The numbers by which agents and kinds are known.
#pragma once

#include <cstdint>

namespace drover {

/// Public. Counts from 1 in spawn order, and is never reused.
using AgentId = std::uint32_t;
/// Where an agent's record lives: fixed for its life, then recycled.
using Slot = std::uint32_t;
/// Where an agent is in the cell-sorted columns: good for one tick.
using Row = std::uint32_t;
/// Players are kind 0. The definition's kinds follow, in order.
using KindId = std::uint16_t;

/// An index into a kind's states; 0 if it has none.
using StateId = std::uint8_t;

inline constexpr AgentId kNoAgent = 0;
inline constexpr KindId kPlayerKind = 0;

}  // namespace drover
