// The server's clock as the client knows it, and how far behind it the client should draw.
#pragma once

#include <array>
#include <optional>

#include "common/wire/protocol.h"

namespace drover {

/// Times on the server's clock are seconds since the first snapshot of this session.
class Timeline {
 public:
  explicit Timeline(std::uint32_t snapshot_rate) : interval_s_(1. / snapshot_rate) {}

  /// A snapshot's `time_ms`, unwrapped.
  [[nodiscard]] double to_server_time(std::uint32_t time_ms) const;

  /// The reverse.
  [[nodiscard]] std::uint32_t to_wire_time(double time_s) const;

  /// A frame newer than any before has arrived.
  void on_frame(std::uint32_t time_ms, Time now);
  void on_round_trip(Duration round_trip);
  /// Eases the delay toward what the network needs, by running the picture up to a tenth fast or slow.
  void advance(Time now);

  /// The moment to draw: late enough that the snapshot after it has nearly always arrived.
  [[nodiscard]] double render_time(Time now) const { return local_s(now) - lag_s_; }
  /// What the server's clock reads now.
  [[nodiscard]] double server_time(Time now) const { return local_s(now) - transit_s_ + round_trip_s_ / 2; }
  /// How long a snapshot waits, on average, between arriving and being drawn.
  [[nodiscard]] double delay_s() const { return lag_s_ - transit_s_; }
  [[nodiscard]] double round_trip_s() const { return round_trip_s_; }

 private:
  [[nodiscard]] double local_s(Time now) const { return to_seconds(now - origin_.value_or(now)); }

  double interval_s_;
  std::optional<Time> origin_;
  std::uint32_t newest_ms_ = 0;
  std::int64_t newest_unwrapped_ms_ = 0;

  // These are local time minus server time, so each includes the unknown offset between the two clocks.
  double transit_s_ = 0;
  double lag_s_ = 0;
  double wanted_lag_s_ = 0;
  /// For recent frames, the lag that would just have kept the picture from running dry before they came.
  std::array<double, 64> needs_{};
  std::size_t frames_ = 0;

  double round_trip_s_ = 0;
  Time advanced_;
};

}  // namespace drover
