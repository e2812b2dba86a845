// Decides when a server is overloaded, and how many snapshots it sheds. It has no clock.
#pragma once

#include <optional>

#include "common/wire/protocol.h"

namespace drover {

/// Load is the share of their periods that a second's ticks took. After two seconds in a row above 90%, which is before
/// ticks are late, the server is overloaded. Each further such second halves the snapshot rate, down to a quarter.
/// Recovery undoes those steps one a second, and only while the load would stay under 75%, so it does not oscillate.
class LoadShedder {
 public:
  struct Cost {
    Duration world{};
    Duration snapshots{};
  };

  /// Adds the cost of one period of the tick rate. Returns whether `is_overloaded` or `stride` has changed.
  bool record(const Cost& cost, Duration period, Time now);

  enum class Decision : std::uint8_t { kSend, kShed };
  /// Call once for each snapshot that is due.
  Decision decide_snapshot();

  [[nodiscard]] bool is_overloaded() const { return overloaded_; }
  /// One snapshot in this many is sent.
  [[nodiscard]] unsigned stride() const { return stride_; }
  /// The share of their time that the last second's ticks took.
  [[nodiscard]] double load() const { return load_; }

 private:
  void adjust(double snapshot_load);

  // The current window of one second.
  std::optional<Time> window_start_;
  Cost spent_;
  Duration allotted_{};

  double load_ = 0;
  bool overloaded_ = false;
  unsigned stride_ = 1;
  unsigned snapshots_due_ = 0;
};

}  // namespace drover
