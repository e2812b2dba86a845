// Estimates the server's clock, and chooses how far behind that clock the client draws.
//
// To interpolate, the client must already have the frame that follows the moment it draws. So it draws at local time
// minus a lag. When a frame arrives, the timeline notes the least lag at which the picture would not yet have passed
// the previous frame. The target lag is the third largest of the last 64 such figures, plus a margin: it covers jitter
// and regular loss, and ignores a rare stall.
//
// A hitch is not jitter. It delays a whole run of frames, which then arrive in a rush and would fill the 64 figures. So
// after a frame that is very late, figures are left out for as long as the frames are catching up. If they stop
// catching up while still late, the link has become slower, and they count again. When frames have been far earlier
// than the lag allows for, for half a second, the older figures are dropped at once.
//
// Invariants:
// - Lags are differences between the two clocks, so the clocks are never synchronised and their offset cancels out.
// - The lag approaches its target at no more than a tenth of a second each second, so the render time keeps rising.
//   Only an error of over `kHitchSeconds` is corrected in one jump.
#pragma once

#include <array>
#include <optional>

#include "common/wire/protocol.h"

namespace drover {

/// Times on the server's clock are seconds since the first snapshot that the timeline saw.
class Timeline {
 public:
  explicit Timeline(std::uint32_t snapshot_rate) : interval_s_(1. / snapshot_rate) {}

  /// A snapshot's `time_ms`, unwrapped.
  [[nodiscard]] double to_server_time(std::uint32_t time_ms) const;

  /// The inverse of `to_server_time`.
  [[nodiscard]] std::uint32_t to_wire_time(double time_s) const;

  /// Call this when a frame arrives that is newer than all earlier frames.
  void on_frame(std::uint32_t time_ms, Time now);
  void on_round_trip(Duration round_trip);
  /// Eases the lag toward its target, by running the picture up to a tenth fast or slow.
  void advance(Time now);

  /// The moment to draw: late enough that the snapshot after it has nearly always arrived.
  [[nodiscard]] double render_time(Time now) const { return local_s(now) - lag_s_; }
  /// What the server's clock reads now.
  [[nodiscard]] double server_time(Time now) const { return local_s(now) - transit_s_ + round_trip_s_ / 2; }
  /// How long a snapshot waits, on average, between arriving and being drawn.
  [[nodiscard]] double delay_s() const { return lag_s_ - transit_s_; }
  [[nodiscard]] double round_trip_s() const { return round_trip_s_; }

 private:
  enum class Arrivals : std::uint8_t { kOnTime, kCatchingUp, kLateForGood };

  /// Follows a hitch from frame to frame.
  void watch_for_hitch(double required_lag_s, double transit_s, Time now);
  void watch_for_quicker_link(double required_lag_s, double transit_s, Time now);
  [[nodiscard]] double local_s(Time now) const { return to_seconds(now - origin_.value_or(now)); }

  double interval_s_;
  std::optional<Time> origin_;
  std::uint32_t newest_ms_ = 0;
  std::int64_t newest_unwrapped_ms_ = 0;

  // These are local time minus server time, so each includes the unknown offset between the two clocks.
  double transit_s_ = 0;
  double lag_s_ = 0;
  double wanted_lag_s_ = 0;
  /// For each recent frame, the least lag at which the frame would have arrived before it was needed.
  std::array<double, 64> required_lags_s_{};
  std::size_t frames_ = 0;

  Arrivals arrivals_ = Arrivals::kOnTime;
  double least_late_transit_s_ = 0;  ///< While catching up.
  Time last_gain_;
  std::optional<Time> early_since_;

  double round_trip_s_ = 0;
  Time advanced_;
};

}  // namespace drover
