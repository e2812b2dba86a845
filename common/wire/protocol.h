// The constants and counters that both ends of a session must agree on.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace drover {

inline constexpr std::uint32_t kProtocolVersion = 1;
inline constexpr std::string_view kPlayPath = "/v1/play";
inline constexpr std::string_view kSubprotocol = "drover.v1";
inline constexpr std::string_view kJsonSubprotocol = "drover.v1.json";
inline constexpr std::uint16_t kDefaultPort = 7777;

inline constexpr std::size_t kResumeSecretBytes = 16;
inline constexpr std::size_t kMaxNameBytes = 64;
inline constexpr std::size_t kMaxDatagramBytes = 1200;
inline constexpr std::size_t kMaxRepeatedInputs = 64;
inline constexpr std::uint32_t kMaxParts = 64;
/// A client keeps this many frames as baselines, and an Ack covers at most as many.
inline constexpr std::uint32_t kFramesKept = 32;

/// Protocol code never reads this clock. It is handed times, so tests can run it in virtual time.
using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Duration = Clock::duration;

/// An action is judged against the world as it was at most this long before the action arrived.
inline constexpr Duration kMaxRewind = std::chrono::milliseconds(250);

inline double to_seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }
inline Duration from_seconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

/// A time in the form of Snapshot.time_ms.
inline std::uint32_t to_wire_ms(Time time) {
  return static_cast<std::uint32_t>(time.time_since_epoch() / std::chrono::milliseconds(1));
}

/// How far `a` is ahead of `b`, for counters that wrap.
constexpr std::int32_t ahead_by(std::uint32_t a, std::uint32_t b) { return static_cast<std::int32_t>(a - b); }

}  // namespace drover
