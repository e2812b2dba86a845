// Decides when a server is overloaded, and how many snapshots it sheds. It has no clock.
#pragma once

#include <optional>

#include "common/wire/protocol.h"

namespace drover {

/// It acts at 90% of the time that ticks have, which is before they are late.
class LoadShedder {
 public:
  struct Cost {
    Duration world{};
    Duration snapshots{};
  };

  /// Of one beat. Returns whether `is_overloaded` or `stride` has changed.
  bool record(const Cost& cost, Duration period, Time now);

  /// Ask once for each snapshot that is due.
  bool lets_snapshot_go() { return snapshots_due_++ % stride_ == 0; }

  [[nodiscard]] bool is_overloaded() const { return overloaded_; }
  /// One snapshot in this many is sent.
  [[nodiscard]] unsigned stride() const { return stride_; }
  /// The share of their time that the last second's ticks took.
  [[nodiscard]] double load() const { return load_; }

 private:
  void review(double snapshot_load);

  // Since the last review.
  std::optional<Time> since_;
  Cost spent_;
  Duration allotted_{};

  double load_ = 0;
  bool overloaded_ = false;
  unsigned stride_ = 1;
  unsigned snapshots_due_ = 0;
};

}  // namespace drover
